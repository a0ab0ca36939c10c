"""All deleting and forgetting.

`purging` deletes conversations and accounts, `deleting` single messages, and `forgetting` facts.
Each removes what was `derived` from its subject, and has every feature do the same.
"""
