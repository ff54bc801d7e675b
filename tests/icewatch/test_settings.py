import re
from pathlib import Path

import pytest

from icewatch import settings
from icewatch.settings import Settings, SettingsError, load_settings

TEXT = '# The café table\nport = 9000\ncamera = 1\n\ndata = "spiele"\n'


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.delenv("ICEWATCH_SETTINGS", raising=False)
    monkeypatch.setattr(settings, "usual_file", lambda: tmp_path / "settings.toml")
    return tmp_path / "settings.toml"


def test_flags_win_over_the_file_and_the_file_over_the_defaults(file):
    assert load_settings() == Settings()
    file.write_text(TEXT, encoding="utf-8")
    assert load_settings(port=0, camera=None) == Settings(camera="1", port=0, data=file.parent / "spiele")


@pytest.mark.parametrize(("written", "degrees"), [('"auto"', None), ("0", 0), ("180", 180)])
def test_rotation_is_worked_out_unless_it_is_given(file, written, degrees):
    file.write_text(f"rotate = {written}\n")
    assert load_settings().rotate == degrees


def test_a_file_that_was_named_must_exist(file, monkeypatch):
    monkeypatch.setenv("ICEWATCH_SETTINGS", str(file))
    with pytest.raises(FileNotFoundError):
        load_settings()


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_the_same_however_an_editor_saved_it(file, encoding, ending):
    file.write_bytes(TEXT.replace("spiele", "Zoë €5").replace("\n", ending).encode(encoding))
    assert load_settings() == Settings(camera="1", port=9000, data=file.parent / "Zoë €5")


@pytest.mark.parametrize(("folder", "encoding"), [("Zoë", "cp1252"), ("Юля", "cp1251"), ("Łódź", "cp1250")])
def test_an_old_code_page_is_harmless_in_a_comment_and_never_guessed_at_in_a_value(file, folder, encoding):
    file.write_bytes(f"# {folder}\nport = 9000\n".encode(encoding))
    assert load_settings().port == 9000
    file.write_bytes(f'port = 9000\ndata = "{folder}"\n'.encode(encoding))
    with pytest.raises(SettingsError, match="line 2: data is not in UTF-8"):
        load_settings()


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("rotate = 45", "90, 180 or 270"),
        ("prot = 80", "Did you mean port"),
        ("Host = 'x'", "Did you mean host"),
        ("[server]", "no setting called 'server'. The settings are camera"),
        ("camera = pi", "Invalid value.*Write each setting like"),
        ("camera = \u201cpi\u201d", "straight quotes"),
        ('camera = "pi', "Write each setting like"),
        ("port =\xa080", "no-break space"),
        ("port: 80", "Write each setting like"),
        ('port = "80"', "whole number"),
        ("port = 70000", "from 0 to 65535"),
        ("port = true", "whole number"),
        ("host = 5", "text in quotes"),
        ('name = "icewatch.local"', "letters, digits and hyphens"),
        (r'data = "C:\temp\new"', "single quotes"),
        ("photo_budget_mb = 60", "Cannot overwrite"),
        ("more_cameras = 1", "must be a list"),
        ("more_cameras = [true]", "text in quotes"),
        ('data = "~nobody-at-all/games"', "home folder"),
    ],
)
def test_a_typo_names_its_line(file, line, fault):
    file.write_text(f"# port = 1\nphoto_budget_mb = 50\n{line}\n", encoding="utf-8")
    with pytest.raises(SettingsError, match=fault) as refusal:
        load_settings()
    assert re.search(r"settings\.toml.*line 3\b", str(refusal.value))


@pytest.mark.parametrize(
    ("raw", "fault"),
    [(b"format = 2\nlamp = 1", "newer Icewatch"), (bytes(range(256)), "not a text file")],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(file, raw, fault):
    file.write_bytes(raw)
    with pytest.raises(SettingsError, match=f"settings.toml.*{fault}"):
        load_settings()


def test_the_installers_example_shows_every_setting_with_its_default(file):
    example = (Path(__file__).parents[2] / "hardware" / "setup" / "settings.toml").read_text()
    file.write_text(re.sub(r"^# (\w+ = )", r"\1", example, flags=re.MULTILINE))
    assert set(re.findall(r"^(\w+) = ", file.read_text(), re.MULTILINE)) == set(vars(Settings()))
    assert load_settings() == Settings(
        name="icewatch",
        data=Path.home() / ".local/share/icewatch",
        https_port=Settings().secure_port,
        certificate=file.parent / "fullchain.pem",
        certificate_key=file.parent / "key.pem",
    )
