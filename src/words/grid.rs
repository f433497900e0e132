//! What `grid import` says of its flags.

texts! {
    AXES_OF_A_LEVEL => "only an .obj takes --up and --scale; leave them out", "只有 .obj 接受 --up 和 --scale；请去掉它们";
    BAD_SCALE => "--scale must be above 0, such as 0.01 for centimetres", "--scale 必须大于 0，例如单位是厘米时为 0.01";
}
