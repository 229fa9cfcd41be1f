#!/usr/bin/env bash
# A server and its clients over TLS on loopback, with certificates that are made here.
# usage: tls.sh TACTUS
set -euo pipefail
tactus=$1
source "$(dirname "$0")/../../support/scratch.sh"
export TACTUS_TOKEN=only-for-this-test XDG_STATE_HOME=$PWD/state

echo "$TACTUS_TOKEN" >token
echo the-wrong-token-here >wrong-token

# refused WORDS ARGUMENT...
refused() {
    local status=0
    "$tactus" "${@:2}" >log 2>&1 || status=$?
    ((status == 2)) && grep -q -- "$1" log || fail "${*:2} was not refused with \"$1\""
}

# serve NAME HOST [OPTION...] starts a server that logs to NAME.log, and sets `port`.
serve() {
    "$tactus" serve arena --listen "$2:0" "${@:3}" >/dev/null 2>"$1.log" &
    await grep -qs 'listening on' "$1.log"
    port=$(sed -n 's/.*listening on .*://p' "$1.log")
}

serve plain 127.0.0.1
"$tactus" join "$port" --headless --tls-ca missing.pem >log 2>&1 || true
if grep -q 'without OpenSSL' log; then
    refused 'without OpenSSL' join "$port" --headless --tls
    refused 'without OpenSSL' serve arena --listen 0 --for 0s --tls-cert a.pem --tls-key b.pem
    exit 0
fi
command -v openssl >/dev/null || { echo "the program openssl is needed to make certificates" && exit 77; }

# certify NAME [OPTION...] makes NAME.pem and NAME.key.
certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj "/CN=$1" \
        -out "$1.pem" -keyout "$1.key" "${@:2}" 2>log || fail "no certificate"
}
certify authority
certify other
certify ours -CA authority.pem -CAkey authority.key -addext subjectAltName=IP:127.0.0.1
certify named -CA authority.pem -CAkey authority.key -addext subjectAltName=DNS:localhost

plays() {
    "$tactus" join --token-file token --headless --for 0.2s "$@" >log 2>&1 && grep -q 'server: the same' log || fail "$* did not play"
}

refused 'begins with http://' join "$port" --headless --tls-ca authority.pem

serve ours 127.0.0.1 --tls-cert ours.pem --tls-key ours.key
refused 'not trusted' join "$port" --headless --tls
refused 'not trusted' join "$port" --headless --tls-ca other.pem
refused 'or --tls' join "$port" --headless
! grep -q 'joined\|token' ours.log || fail "a client that does not trust the server said hello"
plays "$port" --tls --tls-ca authority.pem
SSL_CERT_FILE=authority.pem plays "$port" --tls
refused 'needs a token' join "$port" --headless --tls-ca authority.pem
refused 'token is wrong' join "$port" --token-file wrong-token --headless --tls-ca authority.pem

# An intermediate authority is enough, without the root above it.
certify middle -CA authority.pem -CAkey authority.key
certify leaf -CA middle.pem -CAkey middle.key -addext subjectAltName=IP:127.0.0.1
serve chained 127.0.0.1 --tls-cert leaf.pem --tls-key leaf.key
plays "$port" --tls-ca middle.pem
refused 'not trusted' join "$port" --headless --tls-ca other.pem

# The secret of a seat that was got over TLS is not shown to a server without it, on the same address.
kill -TERM $! && { wait $! || true; }
seats=$(find state -name '*.seat' | wc -l)
"$tactus" serve arena --listen "$port" >/dev/null 2>again.log &
await grep -qs 'listening on' again.log
plays "$port"
(($(find state -name '*.seat' | wc -l) == seats + 1)) || fail "the seat's file was used without TLS"

# Both in one file, as an editor on Windows might leave it.
{ printf '\xEF\xBB\xBF' && cat named.pem named.key; } | sed 's/$/ \r/' >both.pem
serve named localhost --tls-cert both.pem --tls-key both.pem
plays "localhost:$port" --tls-ca authority.pem

serve wrong_name localhost --tls-cert ours.pem --tls-key ours.key
refused 'not for "localhost"' join "localhost:$port" --headless --tls-ca authority.pem
serve wrong_address 127.0.0.1 --tls-cert named.pem --tls-key named.key
refused 'not for "127.0.0.1"' join "$port" --headless --tls-ca authority.pem
! grep -q 'joined' wrong_*.log || fail "a client said hello to a server of another name"

openssl x509 -in ours.pem -outform der -out ours.der
openssl pkey -in ours.key -aes256 -passout pass:secret -out locked.key
refused 'go together' serve arena --listen 0 --for 0s --tls-cert ours.pem
refused 'not the key of' serve arena --listen 0 --for 0s --tls-cert ours.pem --tls-key other.key
refused 'not a certificate' serve arena --listen 0 --for 0s --tls-cert ours.key --tls-key ours.key
refused 'not a private key' serve arena --listen 0 --for 0s --tls-cert ours.pem --tls-key ours.pem
refused 'DER form' serve arena --listen 0 --for 0s --tls-cert ours.der --tls-key ours.key
refused 'passphrase' serve arena --listen 0 --for 0s --tls-cert ours.pem --tls-key locked.key
refused 'not a certificate' join "$port" --headless --tls-ca ours.key
