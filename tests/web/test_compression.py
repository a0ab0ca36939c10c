import zlib
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.contrib.staticfiles import finders
from django.urls import reverse

GZIP = {"Accept-Encoding": "gzip"}
LARGE_FILE = "admin/js/vendor/jquery/jquery.js"


@pytest.fixture(autouse=True)
def static_files(settings):
    settings.SERVESTATIC_USE_FINDERS = True


def unzipped(data):
    """Only the first member, like the clients that read no further."""
    return zlib.decompressobj(wbits=31).decompress(data)


@async_to_sync
async def streamed(response):
    return b"".join([piece async for piece in response])


def test_a_page_is_compressed_to_a_length_that_varies(client):
    responses = [client.get("/", headers=GZIP) for _ in range(5)]
    assert b"New conversation" in unzipped(responses[0].content)
    # The padding is a file name in the gzip header.
    assert len({response.content.index(b"\0", 10) for response in responses}) > 1


def test_a_static_file_is_compressed_whole_and_can_be_revalidated(client):
    response = client.get(f"/static/{LARGE_FILE}", headers=GZIP)
    assert unzipped(streamed(response)) == Path(finders.find(LARGE_FILE)).read_bytes()
    again = client.get(f"/static/{LARGE_FILE}", headers=GZIP | {"If-None-Match": response["ETag"]})
    assert again.status_code == 304


def test_a_part_of_a_file_is_not_compressed(client):
    response = client.get(f"/static/{LARGE_FILE}", headers=GZIP | {"Range": "bytes=0-999"})
    assert (response.status_code, len(streamed(response))) == (206, 1000)


@pytest.mark.usefixtures("conversation")
def test_an_export_is_not_compressed(client):
    response = client.get(reverse("export_json"), headers=GZIP)
    assert response.streaming
    assert "Content-Encoding" not in response
