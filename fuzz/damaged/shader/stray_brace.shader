}
textures/fuzz/a
{
}
