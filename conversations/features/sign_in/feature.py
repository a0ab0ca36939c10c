from conversations.seam import Feature

SLOTS = ["logging_in", "logging_in_to_admin", "account"]


class SignIn(Feature):
    urls = "conversations.features.sign_in.urls"
    slots = {name: f"sign_in/slots.html#{name}" for name in SLOTS}


FEATURE = SignIn()
