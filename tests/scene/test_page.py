"""The scene's page in headless Chromium."""

import shutil

import pytest

from timeloom.scene import Incident, Participant, Scene, Template

pytestmark = pytest.mark.extras
HOSTILE = '</script><img src=x onerror=alert(1)><a href="x">{{data}}</a>'
TEMPLATE = Template(
    place=HOSTILE,
    participants=(Participant("bus", "bus"), Participant(HOSTILE, "car", implied=True)),
    events=(
        Incident("overtake", "bus", HOSTILE, sentence=2, words="overtook"),
        Incident("overturn", "bus", sentence=1, words="overturned"),
    ),
    sentences=("A 🚌 overturned.", f"It overtook {HOSTILE}."),
)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Opened offline. A script error, a dialog or a request fails the tests."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "the page's tests need chromium or google-chrome on PATH"
    Scene(TEMPLATE).export(path := tmp_path_factory.mktemp("scene") / "scene.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader"]
        )
        page, faults = browser.new_page(offline=True, viewport={"width": 820, "height": 400}), []
        page.set_default_timeout(180_000)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("console", lambda message: message.type == "error" and faults.append(message))
        page.on(
            "request", lambda request: request.url.startswith("file:") or faults.append(request)
        )
        page.goto(path.as_uri())
        yield page
    assert not faults


def test_text_stays_text_and_assumptions_are_listed(page):
    for part in ("header", "#report", "#events", "#participants", "#assumed"):
        assert HOSTILE in page.inner_text(part)
    page.wait_for_selector(".annotation-text")
    assert f"{HOSTILE} (implied)" in page.locator(".annotation-text").all_text_contents()
    assert page.locator("img, a").count() == 0
    assert "only implies" in page.inner_text("#assumed")


def test_the_slider_moves_the_scene_and_marks_the_sentence(page):
    def height():
        return page.evaluate("Math.max(...byId('view').data[1].z)")

    page.fill("#slider", "0")
    assert page.inner_text("#report [aria-current]").startswith("It overtook")
    assert height() == pytest.approx(3.1, abs=0.05)
    page.press("#slider", "End")
    assert page.inner_text("#report [aria-current]") == "A 🚌 overturned."
    assert (page.inner_text("mark"), page.inner_text("#caption")) == ("overturned", "bus overturns")
    assert height() == pytest.approx(2.5, abs=0.05)


def test_it_plays_and_pauses(page):
    page.fill("#slider", "0")
    # In one call, as a slow machine could reach the end between two.
    labels, paused, later = page.evaluate("""async () => {
        const frames = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go, 100)));
        const button = byId("play"), labels = [];
        button.click();
        labels.push(button.textContent);
        while (!player.frame) await frames();
        if (player.playing) button.click();
        labels.push(button.textContent);
        const paused = byId("slider").value;
        await frames();
        return [labels, paused, byId("slider").value];
    }""")
    assert labels == ["Pause", "Play"] and int(paused) > 0 and later == paused


def test_the_camera_stays_where_it_was_dragged(page):
    def eye():
        return page.evaluate("byId('view')._fullLayout.scene._scene.getCamera().eye.x")

    before = eye()
    page.mouse.move(300, 250)
    page.mouse.down()
    # Plotly's camera ignores the mouse for half a second after each drawing.
    page.wait_for_timeout(1000)
    page.mouse.move(200, 250, steps=2)
    page.wait_for_timeout(200)
    page.mouse.up()
    page.wait_for_function("() => !player.dragging")
    page.fill("#slider", "30")
    assert abs(eye() - before) > 0.05
