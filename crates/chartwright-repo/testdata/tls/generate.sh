#!/bin/sh
# Makes the certificates in this folder. Their keys protect nothing.
set -eu
cd "$(dirname "$0")"
key() { openssl ecparam -genkey -noout -name "$2" -out "$1.key"; }
authority() {
  key "$1" "$2"
  openssl req -x509 -key "$1.key" -subj /CN=authority -days 36500 -out "$1.crt"
}
# issue NAME KEY AUTHORITY [OPTION...]
issue() {
  name=$1 own=$2 issuer=$3
  shift 3
  openssl req -new -key "$own.key" -subj /CN=localhost |
    openssl x509 -req -CA "$issuer.crt" -CAkey "$issuer.key" -set_serial 2 -days 36500 -out "$name.crt" "$@"
}
echo subjectAltName=DNS:localhost >names
authority ca-p521 secp521r1
authority ca-other secp521r1
authority ca-p384 secp384r1
authority ca-p256 prime256v1
key p256 prime256v1
key p521 secp521r1
key other-p256 prime256v1
key other-p521 secp521r1
for hash in sha256 sha384 sha512; do issue "by-p521-$hash" p256 ca-p521 "-$hash" -extfile names; done
for curve in p256 p384; do issue "by-$curve-sha512" p256 "ca-$curve" -sha512 -extfile names; done
issue p521 p521 ca-p256 -extfile names
# Without extensions, OpenSSL before 3.2 writes version 1.
issue version-1 p256 ca-p256
openssl x509 -noout -text -in version-1.crt | grep -q 'Version: 1'
rm names ca-*.key
