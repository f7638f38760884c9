#!/usr/bin/env bash
# Unpacks Godot 4 from Debian's unstable suite into a folder, with the libraries that it needs, and installs nothing
# of it. FOLDER/godot then runs it. Usage: get_godot.sh FOLDER
set -euo pipefail
folder=$(realpath -m "$1")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages mmdebstrap debian-archive-keyring xvfb xauth
[[ ! -x $folder/godot ]] || exit 0
mkdir -p "$folder"
root=$(mktemp -d "$folder/root.XXXXXX")
mmdebstrap --variant=extract --aptopt='Acquire::Check-Valid-Until "false"' \
    --include=godot,libgl1,libglx-mesa0,libgl1-mesa-dri,libxcursor1,libxinerama1,libxi6,libxrandr2,libxkbcommon0 \
    sid "$root"
cat >"$folder/godot" <<SCRIPT
#!/usr/bin/env bash
root=\$(dirname "\$(realpath "\$0")")/$(basename "$root")
libraries=\$root/usr/lib/$(uname -m)-linux-gnu
exec "\$libraries"/ld-linux*.so.? --library-path "\$libraries:\$libraries/pulseaudio" "\$root/usr/bin/godot" "\$@"
SCRIPT
chmod +x "$folder/godot"
