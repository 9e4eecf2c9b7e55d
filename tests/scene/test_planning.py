"""The planner, checked with geometry that is written here and not taken from it."""

from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from hypothesis import Phase, given, reject, settings
from hypothesis import strategies as st

from timeloom import InputError
from timeloom.scene import Incident, Participant, Road, Scene, Template
from timeloom.scene.kinds import KINDS, ROAD_EDGE
from timeloom.scene.planning import plan
from timeloom.scene.template import WITH_VICTIM, Action, Approach, Shape, Side, event_faults

VEHICLES = [type for type, kind in KINDS.items() if kind.family == "vehicle"]


def corners(result, id):
    track, kind = result.tracks[id], result.template.by_id[id].kind
    width = kind.width * abs(np.cos(track.roll)) + kind.height * abs(np.sin(track.roll))
    signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    own = np.array([(x * kind.length + 1j * y * width) / 2 for x, y in signs])
    return track.at + own * np.exp(1j * track.heading)


def room(result, one, other):
    """In each frame, how far one lies outside some edge of the other. Below 0 they overlap."""
    outside = []
    for a, b in ((one, other), (other, one)):
        own, theirs = corners(result, a), corners(result, b)
        for start, end in zip(own, np.roll(own, -1, axis=0), strict=True):
            outside.append((-((theirs - start) / (end - start) * abs(end - start)).imag).min(0))
    return np.max(outside, axis=0)


def assert_meet_only_in_collisions(result):
    events = result.template.events
    for pair in combinations(result.tracks, 2):
        apart, may_touch = room(result, *pair), np.zeros(result.length, bool)
        for number, event in enumerate(events):
            if event.type == "collide" and set(event.parties) == set(pair):
                frame = result.impacts[number]
                assert result.marks[number] <= frame < result.marks[number + 1]
                assert abs(apart[frame]) < 0.04
                may_touch[frame - 10 : frame + 10] = True
        assert apart.min() > -0.04
        assert apart[~may_touch].min() > 0.1


def speed(result, id, frame):
    return abs(result.tracks[id].at[frame] - result.tracks[id].at[frame - 1]) * 25


@st.composite
def templates(draw):
    """Any valid template of up to six events, likely or not."""
    types = [draw(st.sampled_from(VEHICLES))]
    types += draw(st.lists(st.sampled_from(["car"] * 8 + list(KINDS)), min_size=1, max_size=3))
    everyone = {
        f"p{n}": Participant(f"p{n}", type, parked=draw(st.integers(0, 9)) == 9)
        for n, type in enumerate(types)
    }
    events = []
    for _ in range(draw(st.integers(1, 6))):
        overturned = {each.actor for each in events if each.type == "overturn"}
        # One can overtake only those who go the same way.
        turned = {id for each in events if each.type in ("turn", "collide") for id in each.parties}
        side = draw(st.sampled_from([None, *get_args(Side)]))
        approach = draw(st.sampled_from([None, *get_args(Approach)]))
        choices = [
            Incident(
                type,
                actor,
                victim,
                side if type in ("turn", "leave_road") else None,
                approach if type == "collide" else None,
            )
            for type in ("collide", *get_args(Action))
            for actor in everyone
            for victim in (everyone if type in WITH_VICTIM else [None])
            if type != "overtake" or not turned
        ]
        possible = [each for each in choices if not any(event_faults(each, everyone, overturned))]
        events.append(draw(st.sampled_from(possible)))
    shape, traffic = (draw(st.sampled_from([None, *get_args(each)])) for each in (Shape, Side))
    road = Road(shape=shape, traffic=traffic)
    return Template(participants=tuple(everyone.values()), events=tuple(events), road=road)


# A plan that fails takes seconds, which is too slow for shrinking.
@settings(phases=[Phase.generate])
@given(templates())
def test_two_meet_when_they_collide_and_only_then(template):
    try:
        result = plan(template)
    except InputError:
        # A few can't be staged, as when a wreck must hit one that a third is in front of.
        reject()
    assert_meet_only_in_collisions(result)
    assert list(result.marks) == sorted(set(result.marks))
    for track in result.tracks.values():
        # Nobody jumps.
        assert abs(np.diff(track.at)).max() < 3 and abs(np.diff(track.roll)).max() < 0.4


def test_the_bus_passes_the_car_and_then_overturns_beside_the_road(sketch):
    result = plan(sketch("bus car", "overtake bus car, leave_road bus, overturn bus"))
    bus, car = result.tracks.values()
    _, passed, left, _ = result.marks
    assert bus.at[0].real < car.at[0].real and bus.at[passed].real > car.at[passed].real
    assert 0 < bus.at[passed].imag < ROAD_EDGE < bus.at[left].imag
    assert not bus.roll[:left].any() and abs(bus.roll[-1]) == pytest.approx(np.pi / 2)
    assert speed(result, "bus", -1) == 0
    assert_meet_only_in_collisions(result)


@pytest.mark.parametrize("approach, angle", [("behind", 0), ("crossing", 90), ("oncoming", 180)])
def test_they_approach_as_told(sketch, approach, angle):
    result = plan(sketch("car van", f"collide car van approach={approach}"))
    car, van = (track.heading[result.impacts[0]] for track in result.tracks.values())
    assert abs(np.degrees(np.angle(np.exp(1j * (car - van))))) == pytest.approx(angle, abs=15)
    assert len(result.ways) == (2 if approach == "crossing" else 1)


@pytest.mark.parametrize("traffic", ["left", "right"])
@pytest.mark.parametrize("side, sign", [("left", 1), ("right", -1)])
def test_sides_are_the_driver_s_whichever_side_traffic_keeps_to(sketch, traffic, side, sign):
    turned = plan(sketch("car", f"turn car side={side}", traffic=traffic)).tracks["car"]
    assert turned.heading[-1] == pytest.approx(sign * np.pi / 2)
    assert (turned.at[0].imag > 0) == (traffic == "left")
    left = plan(sketch("car", f"leave_road car side={side}", traffic=traffic)).tracks["car"]
    assert sign * left.at[-1].imag > ROAD_EDGE


@pytest.mark.parametrize(
    "ids, events",
    [
        ("van bicycle", "turn van side=right, collide van bicycle"),
        ("van bus", "turn van side=left, collide bus van"),
        ("van motorcycle", "overtake motorcycle van, turn van side=left, collide motorcycle van"),
    ],
)
def test_a_collision_after_a_turn_comes_in_the_turn(sketch, ids, events):
    result = plan(sketch(ids, events))
    (frame,) = result.impacts.values()
    van, other = (
        np.degrees(track.heading[frame] - track.heading[0]) for track in result.tracks.values()
    )
    assert 10 < abs(van) < 80 and abs(other) < 20


def test_braking_stopping_and_driving_on(sketch):
    result = plan(sketch("car", "brake car, stop car, drive car"))
    start, braked, stopped, driving = (speed(result, "car", max(m, 1)) for m in result.marks)
    assert stopped == 0 < braked < 0.6 * start and driving > 0.6 * start


def test_a_pile_up_of_everyone_that_a_template_may_hold():
    cars = tuple(Participant(str(number), "car") for number in range(12))
    events = tuple(Incident("collide", str(n + 1), str(n), approach="behind") for n in range(11))
    assert_meet_only_in_collisions(plan(Template(participants=cars, events=events)))


def test_what_can_t_be_staged_is_refused(sketch):
    template = sketch("car van", "collide car van approach=oncoming, overtake car van")
    with pytest.raises(InputError, match=r"event 2 \(overtake\): 'car' has no free path"):
        plan(template)


def test_overtaking_one_who_goes_another_way_is_refused_without_a_search(sketch, monkeypatch):
    monkeypatch.setattr("timeloom.scene.planning.planner._STAGINGS", {})
    template = sketch("car van", "overtake van car, turn van, brake car, overtake car van")
    with pytest.raises(InputError, match=r"event 4 \(overtake\)"):
        plan(template)


def test_only_what_is_left_open_is_listed_as_assumed(sketch):
    vague = Scene(sketch("car van", "collide car van, leave_road car")).assumptions
    assert "“car” and “van” are shown coming from opposite directions." in vague
    assert "The side on which “car” leaves the road is not given." in vague
    events = "collide car van approach=behind, leave_road car side=left"
    exact = Scene(sketch("car van", events, shape="straight", setting="rural", traffic="left"))
    assert exact.assumptions[:-1] == ["No colour is given for “car”, “van”."]
