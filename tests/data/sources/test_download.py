"""Every request here goes to a mock of S3 on the loopback interface."""

import argparse
import hashlib
import io
import os
import socket

import boto3
import pytest
from moto.server import ThreadedMotoServer

from cgain.cli.commands import download as command
from cgain.data.sources import download
from cgain.data.sources.download import BUCKET, PREFIX, DownloadError, download_sepsis
from cgain.data.sources.sepsis import load_sepsis
from cgain.errors import InputError

FILES = {
    f"training_set{name}/p{first + n:06}.psv": f"patient {first + n}\n".encode()
    for name, first in (("A", 1), ("B", 100001))
    for n in range(12)
}
MULTIPART = "training_setB/p100012.psv"


@pytest.fixture(scope="module", autouse=True)
def isolated():
    """No AWS settings or proxy of the user's, and no name but the loopback's resolves."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host == "127.0.0.1"
        return resolve(host, *rest, **options)

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("AWS_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        patch.setenv("AWS_MAX_ATTEMPTS", "1")
        patch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "5")  # listings come in pages
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield


@pytest.fixture(scope="module")
def endpoint(isolated):
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    s3 = boto3.Session("test", "test", region_name="us-east-1").client("s3", endpoint_url=url)
    s3.create_bucket(Bucket=BUCKET, ACL="public-read")
    others = {"training_setA/index.html": b"<html>", "training_setA/../p9.psv": b"elsewhere"}
    for name, content in (FILES | others).items():
        s3.put_object(Bucket=BUCKET, Key=PREFIX + name, Body=content, ACL="public-read")
    key = {"Bucket": BUCKET, "Key": PREFIX + MULTIPART}
    key["UploadId"] = s3.create_multipart_upload(**key, ACL="public-read")["UploadId"]
    part = {"ETag": s3.upload_part(**key, PartNumber=1, Body=FILES[MULTIPART])["ETag"]}
    s3.complete_multipart_upload(**key, MultipartUpload={"Parts": [part | {"PartNumber": 1}]})
    yield url
    server.stop()


@pytest.fixture
def published(monkeypatch):
    for name in download.FINGERPRINTS:
        own = sorted(file for file in FILES if file.startswith(name))
        sums = "".join(f"{hashlib.sha256(FILES[file]).hexdigest()}  {file}\n" for file in own)
        monkeypatch.setitem(download.FINGERPRINTS, name, hashlib.sha256(sums.encode()).hexdigest())


@pytest.fixture
def hook(monkeypatch):
    """Attach a handler to an event of the downloader's own client."""
    connect = download._connect

    def attach(event, handler):
        def hooked(*arguments):
            client = connect(*arguments)
            client.meta.events.register(event, handler)
            return client

        monkeypatch.setattr(download, "_connect", hooked)

    return attach


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def run_command(*words):
    parser = argparse.ArgumentParser()
    command.configure(parser)
    return command.run(parser.parse_args(["sepsis", *map(str, words)]))


def test_every_page_is_fetched_without_credentials(
    tmp_path, endpoint, published, hook, monkeypatch
):
    requests = []
    hook("before-send.s3", lambda request, **_: requests.append(request))
    monkeypatch.delattr("botocore.session.Session.get_credentials")
    monkeypatch.delattr("botocore.utils.IMDSRegionProvider.provide")
    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
    assert download_sepsis(tmp_path, endpoint) == download.Download(24, published=True)
    assert contents(tmp_path) == FILES
    assert sum("continuation-token" in request.url for request in requests) == 4
    assert not any("Authorization" in request.headers for request in requests)


def test_a_finished_download_needs_no_network(tmp_path, endpoint, published, monkeypatch, capsys):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    assert run_command(tmp_path) == 0
    monkeypatch.delattr(download, "_connect")
    assert run_command(tmp_path) == 0
    assert "Nothing to fetch" in capsys.readouterr().out


def test_only_lost_damaged_and_uncheckable_files_are_fetched_again(tmp_path, endpoint, published):
    download_sepsis(tmp_path, endpoint)
    (tmp_path / "training_setA/p000002.psv").unlink()
    (tmp_path / "training_setA/p000003.psv").write_bytes(b"patient 4\n")
    assert download_sepsis(tmp_path, endpoint).fetched == 3  # with the multipart one
    assert contents(tmp_path) == FILES


def test_an_interrupted_download_is_no_cohort_until_resumed(tmp_path, endpoint, published):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download_sepsis(tmp_path, endpoint, workers=1, on_progress=interrupt)
    with pytest.raises(InputError, match="did not finish"):
        load_sepsis(tmp_path)
    assert 0 < download_sepsis(tmp_path, endpoint).fetched < 24
    assert contents(tmp_path) == FILES


def test_a_garbled_file_is_retried_and_never_kept(tmp_path, endpoint, published, hook):
    garbled = [b"patient X\n"] * (download.ATTEMPTS + 1)

    def garble(parsed, **_):
        if garbled and parsed["ETag"].strip('"') == hashlib.md5(b"patient 1\n").hexdigest():
            parsed["Body"] = io.BytesIO(garbled.pop())

    hook("after-call.s3.GetObject", garble)
    with pytest.raises(DownloadError, match=r"p000001\.psv: it failed its checksum"):
        download_sepsis(tmp_path, endpoint)
    assert not (tmp_path / "training_setA/p000001.psv").exists()
    download_sepsis(tmp_path, endpoint)
    assert not garbled
    assert contents(tmp_path) == FILES


def test_other_data_passes_only_from_a_mirror(tmp_path, endpoint, monkeypatch, capsys):
    assert run_command(tmp_path, "--endpoint", endpoint) == 0
    assert "the fingerprints differ" in capsys.readouterr().err
    monkeypatch.setattr(download, "_is_mirror", lambda client: False)
    with pytest.raises(DownloadError, match="training_setA: its fingerprint"):
        download_sepsis(tmp_path, endpoint)


def test_failures_are_explained(tmp_path, endpoint, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match=r"Could not connect.*resume"):
            download_sepsis(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}")
    with pytest.raises(InputError, match="An endpoint looks like"):
        download_sepsis(tmp_path, "not a url")
    monkeypatch.setattr(download, "PREFIX", "moved/")
    with pytest.raises(DownloadError, match="no patient files"):
        download_sepsis(tmp_path, endpoint)
    assert contents(tmp_path) == {}
