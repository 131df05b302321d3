import pytest

from nubes.tools.install import terraform
from nubes.tools.install.errors import InstallError


def test_terraform_comes_before_opentofu_and_path_before_a_download(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("tofu", "terraform"):
        (tmp_path / name).touch(0o755)
        assert terraform.find_terraform() == tmp_path / name


def test_a_failed_download_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.raises(InstallError, match="put `tofu` on PATH"):
        terraform.find_terraform()
