import io
import json

from asgiref.sync import async_to_sync

from conversations.models import Message
from conversations.services import transfer


@async_to_sync
async def body_of(response):
    return b"".join([piece async for piece in response])


def exported(user):
    return json.loads(body_of(transfer.json_download(user)))


def imported(user, file):
    data = file if isinstance(file, bytes) else json.dumps(file).encode()
    return transfer.import_file(user, io.BytesIO(data))


def talk(*texts, **fields):
    """A conversation in the plainest form that a file may have."""
    roles = ["user", "assistant"]
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]
    return {"title": "Rent", "messages": messages, **fields}


def file_of(*conversations):
    return {"version": 1, "conversations": list(conversations)}


def texts_in(conversation_id):
    messages = Message.objects.current().filter(conversation=conversation_id)
    return [message.content for message in messages]
