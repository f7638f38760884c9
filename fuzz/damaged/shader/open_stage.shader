textures/fuzz/a
{
{
map textures/fuzz/plain
