"""Where phones' browsers differ from Chromium, against stand-ins that behave as their makers say."""

from playwright.sync_api import expect

from tests.web.tapping import press, shows, started

SPEAKS_ONLY_AFTER_A_TAP = """
  window.said = [];
  let allowed = false;
  speechSynthesis.speak = ({ text }) => (allowed ||= window.event?.type === "click") && text && said.push(text);
"""
AS_SAFARI = """
  let tapped = false;
  const request = async () => {
    if (!(tapped ||= window.event?.type === "click")) throw new DOMException("", "NotAllowedError");
    return Object.assign(new EventTarget(), { release() {} });
  };
  Object.defineProperty(navigator, "wakeLock", { value: { request } });
  let asked = 0;
  navigator.mediaDevices.getUserMedia = async () => {
    if (!asked++) throw new DOMException("", "NotAllowedError");
    return film();
  };
"""


def test_after_a_reload_speech_shows_as_off_until_a_tap_allows_it(server, phone):
    page = phone(server, started(server, "pharaoh"))
    page.add_init_script(SPEAKS_ONLY_AFTER_A_TAP)
    press(page, "Speak moves")
    speaker = page.get_by_role("button", name="Speak moves")
    page.reload()
    expect(speaker).to_have_attribute("aria-pressed", "false")
    speaker.tap()
    assert page.evaluate("said") == ["Speech is on."]
    page.reload()
    page.locator(".seat").first.tap()
    press(page, "Resign", "Resign")
    page.wait_for_function("() => said.includes('North wins')")


def test_a_browser_that_is_too_old_is_told_so(server, phone):
    page = phone(server)
    shows(page, "Icewatch")
    old = page.context.new_page()
    old.add_init_script("delete Array.prototype.findLast")
    old.goto(server.address, wait_until="networkidle")
    expect(old.get_by_role("alert")).to_contain_text("too old")


# The video is a grey canvas, and a photo of it has twice the side.
TAKES_PHOTOS = """
  const grey = (width, height) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#888" });
    pen.fillRect(0, 0, width, height);
    setInterval(() => pen.fillRect(0, 0, 1, 1), 100);
    return canvas;
  };
  window.film = () => (window.stream = grey(...(window.turned ? [360, 640] : [640, 360])).captureStream());
  window.ImageCapture = class {
    getPhotoCapabilities = async () => ({ imageWidth: { max: 1280 }, imageHeight: { max: 960 } });
    takePhoto = () => new Promise((done) => grey(...(window.turned ? [960, 1280] : [1280, 960])).toBlob(done));
  };
"""


def test_a_camera_asks_for_the_taps_it_needs_takes_photos_survives_a_rotation_and_dims(server, host, phone):
    page = phone(server)
    page.goto("about:blank")
    page.add_init_script(TAKES_PHOTOS + AS_SAFARI)
    page.clock.install()
    page.goto(host.ask("/phone-cameras/invitations", {})["link"])
    expect(page.get_by_text("This page needs the camera")).to_be_visible()
    page.get_by_role("button", name="Start the camera").dispatch_event("click", {"bubbles": False})
    press(page, "Keep the screen awake")
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.get_by_text("No pyramids are in view")).to_be_visible(timeout=60_000)
    assert [host.ask("/camera/reading")[side] for side in ("width", "height")] == [1280, 720]

    page.evaluate("() => { window.turned = true; stream.getTracks()[0].stop() }")
    page.wait_for_function("() => document.querySelector('video').videoWidth === 360")
    host.ask("/matches", {"game": "volcano"})
    expect(page.get_by_text("Watching Volcano")).to_be_visible(timeout=60_000)
    assert [host.ask("/camera/reading")[side] for side in ("width", "height")] == [720, 1280]
    page.clock.fast_forward(31_000)
    expect(page.locator(".dim")).to_be_visible()
    page.locator("video").tap()
    expect(page.locator(".dim")).to_have_count(0)

    host.send("PUT", "/camera", {"match": None})
    hosts_page = phone(server, link=f"{server.auth.invitation(server.address, host=True)}#/phone-cameras")
    press(hosts_page, "Phone 1")
    press(hosts_page, "Watch Volcano")
    expect(hosts_page.get_by_role("dialog")).to_have_count(0)
    assert host.ask("/matches/1")["camera"]["watching"]
    press(hosts_page, "Phone 1", "Remove this camera")
    expect(page.get_by_text("This phone is not a camera here")).to_be_visible(timeout=60_000)
    page.wait_for_function("() => stream.getTracks()[0].readyState === 'ended'")
