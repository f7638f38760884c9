textures/fuzz/a
{
surfaceparm treacle
}
