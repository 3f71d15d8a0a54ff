"""The editor, driven through Flask's test client."""

import html
import re

from serving import record_in, unzipped


def problem(response):
    assert response.status_code == 422
    alert = re.search(r'role="alert"[^>]*>(?:<p class="problem">)?([^<]*)', response.text)
    return html.unescape(alert[1])


def go(client, address, **form):
    """Posts a form, and gives the address that it leads to."""
    response = client.post(address, data=form)
    assert response.status_code == 303, problem(response)
    return response.location.partition("#")[0]


def revision_of(client, draft):
    return re.search(r'name="revision" value="(\d+)"', client.get(draft).text)[1]


def keys_of(client, draft):
    """Of its questions, in order."""
    return re.findall(r'data-key="(\d+)"', client.get(draft).text)


def sent(client, draft, do="", **form):
    """The answer to a button of the draft's page, as it is now."""
    return client.post(draft, data={"do": do, "revision": revision_of(client, draft)} | form)


def edit(client, draft, do="", **form):
    return go(client, draft, do=do, revision=revision_of(client, draft), **form)


def downloaded(client, paper, format="json"):
    with client.post(paper, data={"format": format}) as response:
        assert response.status_code == 200, problem(response)
        return unzipped(response.data)


def finished(client, draft, **form):
    """The record of the paper that it becomes."""
    return record_in(downloaded(client, edit(client, draft, "finish", **form)))


def questions(client, draft, **form):
    return finished(client, draft, **form)["versions"][0]["questions"]
