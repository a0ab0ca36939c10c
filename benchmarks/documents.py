"""Whether questions about a document get its passage and a right answer, and how quickly."""

import argparse
import re
import time
from io import BytesIO
from statistics import median
from typing import Any

from django.core.files.base import ContentFile
from django.test import override_settings

from benchmarks.sandbox import add_postgres_option, index_everything, sandbox
from benchmarks.synthetic import Writer

POLICY = [
    """# Travel and expenses policy
This policy applies to all employees and contractors who travel on company business. Your line
manager must approve a trip before you book it. Trips abroad also need the finance director.

# Flights
Book flights through the Skyway portal at least 14 days ahead. Fly economy. Business class is
allowed only on flights longer than 8 hours. Lounge passes and seat upgrades are not reimbursed.

# Rail and road
Travel by train in standard class. If you drive your own car, we pay 45p a mile. Parking and tolls
are reimbursed, and fines never are. Take a taxi only after 10 pm or with heavy luggage.""",
    """# Hotels
The nightly limit includes breakfast and tax.

| City | Limit per night |
|---|---|
| London | £185 |
| Paris | €170 |
| New York | $260 |
| Anywhere else | £120 |

Laundry is reimbursed on trips of more than 5 nights. The minibar and films are personal costs.

# Meals
The daily allowance for meals is £42 in the UK and £58 abroad. Alcohol is not reimbursed, except at
dinners with clients. Client entertainment is limited to £75 a head. Tips may be up to 12%.""",
    """# Making a claim
Submit a claim within 30 days of the expense. A receipt is required for anything over £15. Approved
claims are paid with the next salary, on the 25th of the month.

# Insurance and emergencies
The company's travel insurance is with Northgate Mutual. In an emergency, call the duty officer
first, and then your manager. Report a lost laptop to IT within 24 hours.

# Working from home
The company pays up to £320 for a desk and chair, once every three years.
Broadband is not covered.""",
]
# Each with its page, and what a right answer has.
QUESTIONS = [
    ("What is the hotel limit in London?", 2, "185"),
    ("How much can I spend on a hotel in New York?", 2, "260"),
    ("whats the max for a room in paris", 2, "170"),
    ("What is the mileage rate?", 1, "45"),
    ("When can I fly business class?", 1, "8 hours"),
    ("How far ahead must I book flights?", 1, "14"),
    ("What is the daily meal allowance abroad?", 2, "58"),
    ("How long do I have to submit a claim?", 3, "30 days"),
    ("Do I need a receipt for small amounts?", 3, "15"),
    ("Who approves a trip?", 1, "manager"),
    ("Can I claim a parking fine?", 1, r"\b(no|not|never|cannot|can't)\b"),
    ("Who is our travel insurer?", 3, "Northgate"),
    ("How much can I tip?", 2, "12"),
    ("What is the limit for taking a client to dinner?", 2, "75"),
    ("Will the company pay for a desk at home?", 3, "320"),
]
UNRELATED = [
    "What is an index fund?",
    "How do I build an emergency fund?",
    "Should I pay off my credit card first?",
    "What is the capital of Australia?",
    "Write a short poem about autumn.",
    "My sister is getting married in June.",
    "How does compound interest work?",
    "Is it a good time to buy a house?",
]
LONG_PAGES = 2000


def pdf_of(pages: list[str]) -> bytes:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(file := BytesIO())
    for page in pages:
        text = canvas.beginText(40, 800)
        text.textLines(page)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def add(assistant: str, name: str, data: bytes) -> None:
    from conversations.files import reading
    from conversations.services import conversations, files

    files.add_for_assistant(
        conversations.assistant_named(assistant), ContentFile(data, name), "document"
    )
    reading.attend()


def pages_sent(user: Any, assistant: str, question: str) -> list[int]:
    from conversations.services import chat, conversations

    prompt, _ = chat.preview(conversations.start(user, assistant), question)
    return [quotation.page for quotation in prompt.quotations]


def recall(user: Any, label: str) -> None:
    missed = [q for q, page, _ in QUESTIONS if page not in pages_sent(user, "expenses", q)]
    needless = [q for q in UNRELATED if pages_sent(user, "expenses", q)]
    print(f"{label}: {len(QUESTIONS) - len(missed)} of {len(QUESTIONS)} got their page", *missed)
    print(f"{label}: {len(needless)} of {len(UNRELATED)} unrelated got a passage", *needless)


def answers(user: Any) -> None:
    from conversations.replies import figures, generation
    from conversations.services import chat, conversations

    right = cited = 0
    for question, page, answer in QUESTIONS:
        reply: Any = chat.send(conversations.start(user, "expenses"), question)
        generation.answer_waiting()
        reply.refresh_from_db()
        figures.attach([reply], user.pk)
        pages = [citation.passage.page for citation in reply.citations]
        right += bool(re.search(answer, reply.content, re.IGNORECASE))
        cited += page in pages
        print(question, repr(reply.content or reply.error), pages, flush=True)
    print(f"Of {len(QUESTIONS)}, {right} have the answer and {cited} cite its page")


def speed(user: Any) -> None:
    writer = Writer(0)
    pages = ["\n".join(writer.text(10, 14) for _ in range(40)) for _ in range(LONG_PAGES)]
    data, began = pdf_of(pages), time.perf_counter()
    add("finance", "long.pdf", data)
    print(f"{LONG_PAGES:,} pages read in {time.perf_counter() - began:.1f} s")
    seconds = []
    for page in pages[::100]:
        began = time.perf_counter()
        pages_sent(user, "finance", page.partition("\n")[0])
        seconds.append(time.perf_counter() - began)
    print(f"A prompt from them, by words: {median(seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["recall", "answers", "speed"])
    add_postgres_option(parser)
    options = parser.parse_args()
    with sandbox(database_url=options.postgres):
        from django.contrib.auth.models import User

        user = User.objects.create_user("reader")
        if options.part == "speed":
            speed(user)
            return
        add("expenses", "travel-policy.pdf", pdf_of(POLICY))
        index_everything()
        if options.part == "answers":
            with override_settings(ADVISOR_REPLY_TOKENS=40):
                answers(user)
            return
        recall(user, "Words and meaning")
        with override_settings(ADVISOR_EMBED_MODEL=""):
            recall(user, "Words alone")


if __name__ == "__main__":
    main()
