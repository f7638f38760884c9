"""Builds shader node trees, and the node groups that all levels share."""

from typing import Any

import bpy
import numpy

Socket = Any


class Graph:
    """Adds nodes to a tree. An input is a socket or a constant."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        node = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            elif socket.type == "RGBA":
                socket.default_value = (*value, 1)
            else:
                socket.default_value = (value,) * 3 if socket.type == "VECTOR" and numpy.isscalar(value) else value
        return node

    def out(self, kind: str, *inputs: Any, **properties: Any) -> Socket:
        return self.add(kind, *inputs, **properties).outputs[0]

    def vector(self, operation: str, *inputs: Any, **properties: Any) -> Socket:
        return self.out("ShaderNodeVectorMath", *inputs, operation=operation, **properties)

    def scalar(self, operation: str, *inputs: Any) -> Socket:
        return self.out("ShaderNodeMath", *inputs, operation=operation)

    def mix(self, first: Any, second: Any, share: Any) -> Socket:
        return self.vector("MULTIPLY_ADD", self.vector("SUBTRACT", second, first), share, first)

    def group(self, tree: Any, *inputs: Any, **properties: Any) -> Any:
        return self.add("ShaderNodeGroup", *inputs, node_tree=tree, **properties)

    def decode(self, colour: Socket) -> Socket:
        curve = transfer_curve("q3kiln sRGB to linear", 0.04045, 1 / 12.92, 1 / 1.055, 0.055 / 1.055, 2.4)
        return self.group(curve, colour).outputs[0]

    def encode(self, colour: Socket) -> Socket:
        curve = transfer_curve("q3kiln linear to sRGB", 0.0031308, 12.92, 1.055 ** 2.4, 0, 1 / 2.4)
        return self.group(curve, colour).outputs[0]

    def arrange(self) -> None:
        """Puts each node one column left of all that it feeds. Nodes were added before their users."""
        columns: dict[str, int] = {}
        for node in reversed(self.tree.nodes):
            column = max((columns[link.to_node.name] + 1 for out in node.outputs for link in out.links), default=0)
            node.location = (-280 * column, -300 * list(columns.values()).count(column))
            columns[node.name] = column


def empty_graph(owner: Any) -> Graph:
    """For a material or a world."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return Graph(owner.node_tree)


def new_group(name: str, inputs: dict[str, str], outputs: dict[str, str]) -> Graph:
    """Each socket is a name, and a type such as "Color"."""
    tree = bpy.data.node_groups.new(name, "ShaderNodeTree")
    for side, sockets in (("INPUT", inputs), ("OUTPUT", outputs)):
        for socket, kind in sockets.items():
            if bpy.app.version >= (4, 0):
                tree.interface.new_socket(socket, in_out=side, socket_type=f"NodeSocket{kind}")
            else:
                (tree.inputs if side == "INPUT" else tree.outputs).new(f"NodeSocket{kind}", socket)
    return Graph(tree)


def transfer_curve(name: str, knee: float, slope: float, scale: float, offset: float, power: float) -> Any:
    """A node group for a curve that is slope * x up to the knee, and from there rises as (scale * x + offset)^power."""
    if name in bpy.data.node_groups:
        return bpy.data.node_groups[name]
    graph = new_group(name, {"Color": "Color"}, {"Color": "Color"})
    x = graph.out("NodeGroupInput")
    line = graph.vector("MULTIPLY_ADD", graph.vector("MINIMUM", x, knee), slope, -(scale * knee + offset) ** power)
    rise = graph.vector("MULTIPLY_ADD", graph.vector("MAXIMUM", x, knee), scale, offset)
    graph.add("NodeGroupOutput", graph.vector("ADD", line, graph.out("ShaderNodeGamma", rise, power)))
    graph.arrange()
    return graph.tree


def clock() -> Any:
    """A node group that gives the seconds since frame 1."""
    name = "q3kiln seconds"
    if name in bpy.data.node_groups:
        return bpy.data.node_groups[name]
    graph = new_group(name, {}, {"Seconds": "Float"})
    seconds = graph.out("ShaderNodeValue")
    graph.add("NodeGroupOutput", seconds)
    graph.arrange()
    driver = seconds.driver_add("default_value").driver
    for setting in ("fps", "fps_base"):
        variable = driver.variables.new()
        variable.name = setting
        if bpy.app.version >= (3, 6):
            # Naming no scene lets the level be appended to another file without this one's.
            variable.type = "CONTEXT_PROP"
            variable.targets[0].context_property = "ACTIVE_SCENE"
        else:
            variable.targets[0].id_type = "SCENE"
            variable.targets[0].id = bpy.context.scene
        variable.targets[0].data_path = f"render.{setting}"
    # Blender works out plain arithmetic by itself, so the file need not be allowed to run Python.
    driver.expression = "(frame - 1) * fps_base / fps"
    return graph.tree
