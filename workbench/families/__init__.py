"""Each family's operations, and the parameter sets that `curvescope generate` derives."""
