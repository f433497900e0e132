// Detour's side of the benchmark: `detour TRIPS FILE` or `detour TRIPS CELL_M RADIUS_M TRIANGLES [FILE]`.
//
// It reads that many trips as floats, and prints the seconds and the level length of each, or an
// empty line. The mesh is a mesh set's, or is built of the triangles that follow the trips, with the
// settings of Recast's demo. With a radius of 0 all of them can be walked on. What is built can be saved.

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <numeric>
#include <vector>

namespace {

// Large tiles give few polygons, which is Detour at its quickest.
constexpr int TILE_CELLS = 384;
constexpr float LAYER_M = 0.1f, HEIGHT_M = 1.8f, STEP_M = 0.5f, SLOPE_DEG = 45;
constexpr int MOST_NODES = 65535, MOST_POLYGONS = 8192;

void need(bool holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "detour: %s failed\n", what);
    exit(1);
}

std::vector<float> read_floats(size_t count) {
    std::vector<float> floats(count);
    need(fread(floats.data(), sizeof(float), count, stdin) == count, "reading");
    return floats;
}

void add_tile(dtNavMesh& mesh, const std::vector<float>& all, const float* min, const float* max,
              float cell_m, float radius_m, int col, int row) {
    const int radius = ceilf(radius_m / cell_m), border = radius + 3, side = TILE_CELLS + 2 * border;
    const int height = lroundf(HEIGHT_M / LAYER_M), step = lroundf(STEP_M / LAYER_M);
    const float low[] = {min[0] + (col * TILE_CELLS - border) * cell_m, min[1],
                         min[2] + (row * TILE_CELLS - border) * cell_m};
    const float high[] = {low[0] + side * cell_m, max[1], low[2] + side * cell_m};
    std::vector<float> own;
    for (const float* at = all.data(); at < all.data() + all.size(); at += 9) {
        auto overlaps = [&](int axis) {
            auto [least, most] = std::minmax({at[axis], at[axis + 3], at[axis + 6]});
            return least <= high[axis] && most >= low[axis];
        };
        if (overlaps(0) && overlaps(2)) own.insert(own.end(), at, at + 9);
    }
    const int count = own.size() / 9;
    std::vector<int> corners(3 * count);
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<unsigned char> areas(count, RC_WALKABLE_AREA);

    rcContext context(false);
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh polygons;
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    if (radius > 0) {
        rcClearUnwalkableTriangles(&context, SLOPE_DEG, own.data(), 3 * count, corners.data(), count,
                                   areas.data());
    }
    need(rcCreateHeightfield(&context, solid, side, side, low, high, cell_m, LAYER_M) &&
             rcRasterizeTriangles(&context, own.data(), areas.data(), count, solid, step),
         "rasterising");
    if (radius > 0) {
        rcFilterLowHangingWalkableObstacles(&context, step, solid);
        rcFilterLedgeSpans(&context, height, step, solid);
    }
    rcFilterWalkableLowHeightSpans(&context, height, solid);
    need(rcBuildCompactHeightfield(&context, height, step, solid, open) &&
             rcErodeWalkableArea(&context, radius, open) && rcBuildDistanceField(&context, open) &&
             rcBuildRegions(&context, open, border, 8 * 8, 20 * 20) &&
             rcBuildContours(&context, open, 1.3f, 12 / cell_m, contours) &&
             rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons) &&
             rcBuildPolyMeshDetail(&context, polygons, open, 6 * cell_m, 0.2f, *detail),
         "meshing");
    if (polygons.npolys > 0) {
        std::fill_n(polygons.flags, polygons.npolys, 1);
        dtNavMeshCreateParams tile{};
        tile.verts = polygons.verts, tile.vertCount = polygons.nverts;
        tile.polys = polygons.polys, tile.polyCount = polygons.npolys, tile.nvp = polygons.nvp;
        tile.polyAreas = polygons.areas, tile.polyFlags = polygons.flags;
        tile.detailMeshes = detail->meshes;
        tile.detailVerts = detail->verts, tile.detailVertsCount = detail->nverts;
        tile.detailTris = detail->tris, tile.detailTriCount = detail->ntris;
        tile.walkableHeight = HEIGHT_M, tile.walkableRadius = radius_m, tile.walkableClimb = STEP_M;
        tile.tileX = col, tile.tileY = row, tile.cs = cell_m, tile.ch = LAYER_M;
        tile.buildBvTree = true;
        dtVcopy(tile.bmin, polygons.bmin), dtVcopy(tile.bmax, polygons.bmax);
        unsigned char* bytes;
        int size;
        need(dtCreateNavMeshData(&tile, &bytes, &size) &&
                 dtStatusSucceed(mesh.addTile(bytes, size, DT_TILE_FREE_DATA, 0, nullptr)),
             "adding a tile");
    }
    rcFreePolyMeshDetail(detail);
}

int build(dtNavMesh& mesh, float cell_m, float radius_m, const std::vector<float>& triangles) {
    const float tile_m = TILE_CELLS * cell_m;
    float min[3], max[3];
    rcCalcBounds(triangles.data(), triangles.size() / 3, min, max);
    const int cols = (max[0] - min[0]) / tile_m + 1, rows = (max[2] - min[2]) / tile_m + 1;
    const dtNavMeshParams frame{{min[0], min[1], min[2]}, tile_m, tile_m, cols * rows, 1 << 14};
    need(dtStatusSucceed(mesh.init(&frame)), "making a mesh");
    for (int tile = 0; tile < cols * rows; tile++) {
        add_tile(mesh, triangles, min, max, cell_m, radius_m, tile % cols, tile / cols);
    }
    return cols * rows;
}

struct SetHeader {
    int magic, version, tiles;
    dtNavMeshParams frame;
};

int load(dtNavMesh& mesh, const char* path) {
    FILE* file = fopen(path, "rb");
    SetHeader set;
    need(file && fread(&set, sizeof set, 1, file) == 1, "opening the mesh set");
    set.frame.maxTiles = set.tiles;
    set.frame.maxPolys = 1 << (22 - dtIlog2(dtNextPow2(set.tiles)));
    need(dtStatusSucceed(mesh.init(&set.frame)), "making a mesh");
    for (int head[2]; fread(head, sizeof head, 1, file) == 1 && head[1] > 0;) {
        auto* bytes = static_cast<unsigned char*>(dtAlloc(head[1], DT_ALLOC_PERM));
        need(fread(bytes, head[1], 1, file) == 1, "reading a tile");
        // A build with 64-bit references leaves more room for links than this one expects.
        const auto& tile = *reinterpret_cast<dtMeshHeader*>(bytes);
        const size_t before = sizeof tile + 12 * tile.vertCount + sizeof(dtPoly) * tile.polyCount +
                              sizeof(dtLink) * tile.maxLinkCount;
        const size_t after = sizeof(dtPolyDetail) * tile.detailMeshCount + 12 * tile.detailVertCount +
                             4 * tile.detailTriCount + sizeof(dtBVNode) * tile.bvNodeCount +
                             sizeof(dtOffMeshConnection) * tile.offMeshConCount;
        memmove(bytes + before, bytes + head[1] - after, after);
        need(dtStatusSucceed(mesh.addTile(bytes, before + after, DT_TILE_FREE_DATA, 0, nullptr)),
             "adding a tile");
    }
    fclose(file);
    return set.tiles;
}

void save(const dtNavMesh& mesh, const char* path) {
    SetHeader set{'M' << 24 | 'S' << 16 | 'E' << 8 | 'T', 1, 0, *mesh.getParams()};
    while (set.tiles < mesh.getMaxTiles() && mesh.getTile(set.tiles)->header) set.tiles++;
    FILE* file = fopen(path, "wb");
    need(file && fwrite(&set, sizeof set, 1, file) == 1, "making the mesh set");
    for (int index = 0; index < set.tiles; index++) {
        const dtMeshTile& tile = *mesh.getTile(index);
        const int head[] = {static_cast<int>(mesh.getTileRef(&tile)), tile.dataSize};
        fwrite(head, sizeof head, 1, file);
        fwrite(tile.data, tile.dataSize, 1, file);
    }
    need(fclose(file) == 0, "writing the mesh set");
}

// The level length of the route, or -1 if there is none.
double route_m(const dtNavMeshQuery& query, const float* trip) {
    static dtPolyRef path[MOST_POLYGONS];
    static float points[3 * MOST_POLYGONS];
    const dtQueryFilter filter;
    const float reach[] = {1, 2, 1};
    dtPolyRef from = 0, to = 0;
    float start[3], goal[3];
    int polygons = 0, count = 0;
    query.findNearestPoly(trip, reach, &filter, &from, start);
    query.findNearestPoly(trip + 3, reach, &filter, &to, goal);
    query.findPath(from, to, start, goal, &filter, path, &polygons, MOST_POLYGONS);
    if (polygons == 0 || path[polygons - 1] != to) return -1;
    query.findStraightPath(start, goal, path, polygons, points, nullptr, nullptr, &count, MOST_POLYGONS);
    double length_m = 0;
    for (int index = 1; index < count; index++) {
        length_m += dtVdist2D(points + 3 * index - 3, points + 3 * index);
    }
    return length_m;
}

double thread_s() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

}  // namespace

int main(int count, char** args) {
    need(count == 3 || count == 5 || count == 6, "taking the arguments");
    const auto trips = read_floats(6 * atol(args[1]));
    dtNavMesh mesh;
    const int tiles = count == 3
                          ? load(mesh, args[2])
                          : build(mesh, atof(args[2]), atof(args[3]), read_floats(9 * atol(args[4])));
    if (count == 6) save(mesh, args[5]);
    dtNavMeshQuery query;
    // Each search clears a table of this size, so a small level has the demo's.
    need(dtStatusSucceed(query.init(&mesh, tiles == 1 ? 2048 : MOST_NODES)), "making a query");
    // The first round warms the caches, as one does for gridpilot.
    for (bool is_timed : {false, true}) {
        for (size_t trip = 0; trip < trips.size(); trip += 6) {
            const double began = thread_s(), length_m = route_m(query, &trips[trip]);
            const double seconds = thread_s() - began;
            if (is_timed) length_m < 0 ? printf("\n") : printf("%.9f %f\n", seconds, length_m);
        }
    }
}
