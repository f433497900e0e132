//! The help, but for what it says of keys, commands and symbols.

texts! {
    POINT_FORMS =>
        "Also 12 -34, (12.5, -34), x=12 z=-34 and x, y, z",
        "也可写成 12 -34、(12.5, -34)、x=12 z=-34 或 x, y, z";
    NAME => "NAME", "名称";
    POINT => "12, -34", "12, -34";
    PLACE_NAME => "A place, in any language", "地点名称，可以是中文";
    CLICK => "Click", "单击";
    CLICK_DOES => "Go there, on the floor that is shown", "前往该处（所显示的楼层）";
    HOVER => "Hover", "悬停";
    HOVER_DOES => "Show the route there, and its time", "显示到该处的路线和用时";
    DRAG => "Drag", "拖动";
    DRAG_DOES => "Move the map", "平移地图";
    WHEEL => "Wheel", "滚轮";
    WHEEL_DOES => "Zoom", "缩放";
    TARGETS => "Targets", "目标";
    KEYS => "Keys", "按键";
    MOUSE => "Mouse", "鼠标";
    ON_THE_TIMELINE => "On the timeline", "时间轴";
    ON_THE_MAP => "On the map", "图例";
}
