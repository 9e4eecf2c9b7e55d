import pytest

from timeloom.scene import Incident, Participant, Road, Template


@pytest.fixture(scope="session")
def sketch():
    """Builds a template, as in `sketch("bus car", "overtake bus car, turn bus side=left")`.

    A participant's id is its type, with a digit if need be. Keywords are the road's.
    """

    def incident(words):
        details = dict(word.split("=") for word in words if "=" in word)
        return Incident(*(word for word in words if "=" not in word), **details)

    def build(ids, events, **road):
        return Template(
            participants=tuple(Participant(id, id.rstrip("123")) for id in ids.split()),
            events=tuple(incident(each.split()) for each in events.split(",")),
            road=Road(**road),
        )

    return build
