"""The certificate that HTTPS is served with: the owner's, or one that Icewatch makes.

Ours is signed by an authority of its own, which a phone can install once and which outlasts every renewal. The
authority may vouch only for private names and addresses, so its key could not be used to pose as a web site.
"""

import logging
import os
import ssl
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from web.lan import PRIVATE_ENDINGS

_LASTS = timedelta(days=825)
"""The longest that iOS accepts."""
_AUTHORITY_LASTS = timedelta(days=30 * 365)
_CLOCK_ERROR = timedelta(days=1)
_MOST_NAMES = 50
_DOMAINS = [ending.lstrip(".") for ending in PRIVATE_ENDINGS]
_NETWORKS = list(
    map(ip_network, ("10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"))
)
_KEY_USES = (
    *("digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement"),
    *("key_cert_sign", "crl_sign", "encipher_only", "decipher_only"),
)

_log = logging.getLogger(__name__)


class SuppliedCertificate:
    """The owner's PEM files, read once. With no `key`, it is in the same file."""

    authority = None

    def __init__(self, certificate: Path, key: Path | None = None) -> None:
        self._context = _context(certificate, key)

    def context(self) -> ssl.SSLContext:
        return self._context


class OwnCertificate:
    """Each new one brings the browsers' warning back, so it is renewed only to add a name or as it runs out."""

    def __init__(
        self, folder: Path, hosts: Callable[[], Iterable[str]], now: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        folder.mkdir(0o700, exist_ok=True)
        self._hosts, self._now, self._file = hosts, now, folder / "server.pem"
        if not (authority := _Keyed.load(file := folder / "authority.pem")):
            self._file.unlink(missing_ok=True)
            (authority := _new_authority(now())).save(file)
        self._authority = authority
        self.authority = self._authority.certificate.public_bytes(serialization.Encoding.DER)
        """For a phone to install."""
        if kept := _Keyed.load(self._file):
            self._use(kept.certificate)
        else:
            self._issue(_permitted(hosts()))

    def context(self) -> ssl.SSLContext:
        """For the next connection. A Pi may have joined a network since the last."""
        known = list(self._certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        wanted = _permitted(self._hosts())
        begins, ends = self._certificate.not_valid_before_utc, self._certificate.not_valid_after_utc
        # One that was made while the clock ran far ahead has yet to begin.
        if set(wanted) - set(known) or not begins <= self._now() <= ends - _CLOCK_ERROR:
            try:
                # The earlier names stay, so that going back to a network needs no renewal.
                self._issue(list(dict.fromkeys([*wanted, *known]))[:_MOST_NAMES])
            except OSError as error:  # The host needs the old one to get in and make room on the disk.
                _log.warning("The certificate could not be renewed: %s", error)
        return self._context

    def _issue(self, names: list[x509.GeneralName]) -> None:
        key, authority = ec.generate_private_key(ec.SECP256R1()), self._authority
        certificate = (
            _begun(_named("Icewatch"), key, self._now(), _LASTS, "digital_signature")
            .issuer_name(authority.certificate.subject)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.key.public_key()), False)
            .sign(authority.key, hashes.SHA256())
        )
        _Keyed(certificate, key).save(self._file)
        self._use(certificate)

    def _use(self, certificate: x509.Certificate) -> None:
        self._certificate, self._context = certificate, _context(self._file)


Certificate = OwnCertificate | SuppliedCertificate


class _Keyed(NamedTuple):
    """A certificate and its key share a file, so that a power cut cannot leave a pair that does not match."""

    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @staticmethod
    def load(file: Path) -> "_Keyed | None":
        """None if it has to be made. A damaged one is of no use to anyone, and must not keep a Pi from serving."""
        if not file.exists():
            return None
        with suppress(ValueError, TypeError):
            key = serialization.load_pem_private_key(pem := file.read_bytes(), None)
            certificate = x509.load_pem_x509_certificate(pem)
            if isinstance(key, ec.EllipticCurvePrivateKey) and key.public_key() == certificate.public_key():
                return _Keyed(certificate, key)
        _log.warning("%s is damaged, so Icewatch is making another. Browsers will warn again.", file)
        return None

    def save(self, file: Path) -> None:
        pem = serialization.Encoding.PEM
        key = self.key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as new:  # Only its owner can read it.
                new.write(self.certificate.public_bytes(pem) + key)
                new.flush()
                os.fsync(new.fileno())
            Path(new.name).replace(file)


def _new_authority(now: datetime) -> _Keyed:
    key = ec.generate_private_key(ec.SECP256R1())
    name = _named(f"Icewatch {os.urandom(3).hex()}")  # A phone may install those of several tables.
    permitted: list[x509.GeneralName] = [*map(x509.DNSName, _DOMAINS), *map(x509.IPAddress, _NETWORKS)]
    certificate = (
        _begun(name, key, now, _AUTHORITY_LASTS, "key_cert_sign")
        .issuer_name(name)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return _Keyed(certificate, key)


def _begun(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, now: datetime, lasts: timedelta, use: str
) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _CLOCK_ERROR)
        .not_valid_after(now - 2 * _CLOCK_ERROR + lasts)
        .add_extension(x509.KeyUsage(**{each: each == use for each in _KEY_USES}), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _permitted(hosts: Iterable[str]) -> list[x509.GeneralName]:
    """One name that the authority may not vouch for would spoil the certificate for all the others."""
    names: list[x509.GeneralName] = []
    for host in dict.fromkeys(map(str.lower, ("localhost", "127.0.0.1", *hosts))):
        try:
            address = ip_address(host)
        except ValueError:
            if host.isascii() and f".{host}".endswith(PRIVATE_ENDINGS):
                names.append(x509.DNSName(host))
        else:
            if any(address in network for network in _NETWORKS):
                names.append(x509.IPAddress(address))
    return names[:_MOST_NAMES]


def _context(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")  # With none, OpenSSL would wait for one to be typed.
    except OSError as error:
        files = f"{certificate} and {key}" if key else certificate
        wrong = "It needs a PEM certificate and its own key, with no password"
        why = wrong if isinstance(error, ssl.SSLError) else error.strerror
        raise OSError(f"HTTPS cannot be served with {files}. {why}.") from None
    return context
