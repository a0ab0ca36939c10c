"""The pages of approvers and payers, and everyone's notices."""
