@tool
extends LightmapGIData
## Light data whose probes survive an export. Godot keeps probes in the renderer, so a headless export reads back none.

## Holds them as its metadata "probe_data".
@export_storage var probes: Resource:
	set(value):
		probes = value
		if probes:
			set("probe_data", probes.get_meta("probe_data"))
