//! What the benchmarks and fuzz targets need. It may change in any release.
