#!/usr/bin/env bash
# Packs the program of a build folder with the shared libraries that it loads, all but the C library, and their licences.
#
#     scripts/linux_archive.sh BUILD OUT
set -euo pipefail

build=$1
out=$2
name=q3kiln-$("$build/bin/q3kiln" --version | awk '{ print $NF }')-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
top=$stage/$name
licences=$top/share/doc/q3kiln/licences

cmake --install "$build" --component program --strip --prefix "$top" >/dev/null
mkdir -p "$top/lib" "$out"
ldd "$top/bin/q3kiln" | awk '$2 == "=>" { print $3 }' | while read -r library; do
    # A package may list it under /lib or under /usr/lib.
    file=$(realpath "$library")
    package=$(dpkg-query --search "$file" "${file#/usr}" 2>/dev/null | sed -n '1s/:.*//p') || [[ -n $package ]]
    [[ $package != libc6 ]] || continue
    cp "$library" "$top/lib"
    cp "/usr/share/doc/$package/copyright" "$licences/$package"
done
# The texts that Debian's files only name.
cp /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,MPL-2.0} "$licences"
# Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$top/bin/q3kiln"
find "$top/lib" -type f -exec patchelf --remove-rpath {} \;
tar --create --gzip --file "$out/$name.tar.gz" --directory "$stage" --owner 0 --group 0 "$name"
echo "Wrote $out/$name.tar.gz"
