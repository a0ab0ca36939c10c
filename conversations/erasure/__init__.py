"""All deleting and forgetting.

`purging` deletes conversations and accounts, and `forgetting` single messages and facts. Each
removes what was `derived` from them, and has every feature do the same.
"""
