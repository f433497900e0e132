//! Which monitors Windows drives in HDR.

#![expect(unsafe_code, reason = "DXGI calls")]

use windows::Win32::Graphics::Dxgi::Common::DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020;
use windows::Win32::Graphics::Dxgi::{CreateDXGIFactory1, IDXGIFactory1, IDXGIOutput6};
use windows::core::Interface;

use super::DesktopRect;

/// Where they are. "Advanced colour" is no sign, since Windows 11 has it on ordinary monitors too.
pub(crate) fn hdr_monitors() -> Vec<DesktopRect> {
    // SAFETY: none of these calls has a precondition, and an index past the last gives an error.
    let monitors = unsafe {
        let factory = CreateDXGIFactory1::<IDXGIFactory1>().ok();
        let cards = (0..).map_while(|index| factory.as_ref()?.EnumAdapters1(index).ok());
        let outputs = cards.flat_map(|card| (0..).map_while(move |it| card.EnumOutputs(it).ok()));
        Vec::from_iter(outputs.filter_map(|it| it.cast::<IDXGIOutput6>().ok()?.GetDesc1().ok()))
    };
    (monitors.into_iter())
        .filter(|monitor| monitor.ColorSpace == DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020)
        .map(|monitor| monitor.DesktopCoordinates)
        .map(|area| DesktopRect {
            left: area.left,
            top: area.top,
            width: area.right.abs_diff(area.left),
            height: area.bottom.abs_diff(area.top),
        })
        .collect()
}
