// The native part of a game: each frame moves the bodies, and then skins a mesh.
#define NOINLINE __attribute__((noinline))

struct Vector {
    float x, y, z;
};

struct Pose {
    Vector bones[64];
};

struct Mesh {
    Vector *points;
    float (*weights)[64];
    int count;
    void skin(const Pose &pose);
};

struct World {
    Vector *places, *speeds;
    int count;
    void step(float seconds);
};

NOINLINE void Mesh::skin(const Pose &pose)
{
    for (int i = 0; i < count; i++)
        for (int bone = 0; bone < 64; bone++) // though a point follows no more than four bones
            points[i].x += pose.bones[bone].x * weights[i][bone];
}

NOINLINE void World::step(float seconds)
{
    for (int i = 0; i < count; i++)
        places[i].y += speeds[i].y * seconds;
}

extern "C" void Java_com_example_game_Renderer_drawFrame(void *, void *, World *world, Mesh *mesh, const Pose *pose)
{
    world->step(1.0f / 60);
    mesh->skin(*pose);
}
