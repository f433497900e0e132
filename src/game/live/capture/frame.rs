//! Where the client area lies in a picture of the whole window.

use crate::game::live::desktop::DesktopRect;

/// The pixel at which `client` begins, if all of it is there. The picture begins at `outline` on
/// the desktop, is `drawn` large, and is cut off by the edges of its `buffer`.
///
/// The two sizes need not be equal: on Windows 10 the buffer has room for an invisible border.
pub(super) fn client_corner(
    client: DesktopRect,
    outline: [i32; 2],
    drawn: [i32; 2],
    buffer: [i32; 2],
) -> Option<[u32; 2]> {
    let inset = |axis: usize, start: i32, length: u32| {
        let inset = u32::try_from(start.checked_sub(outline[axis])?).ok()?;
        let room = u32::try_from(drawn[axis].min(buffer[axis])).ok()?;
        (inset.checked_add(length)? <= room).then_some(inset)
    };
    Some([
        inset(0, client.left, client.width)?,
        inset(1, client.top, client.height)?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_area_is_found_in_any_picture_that_holds_all_of_it() {
        let client = DesktopRect {
            left: -99,
            top: 81,
            width: 1225,
            height: 884,
        };
        let (framed, with_border) = ([1227, 916], [1241, 923]);
        for (outline, drawn, buffer, corner) in [
            ([-100, 50], framed, framed, Some([1, 31])),
            ([-100, 50], framed, with_border, Some([1, 31])),
            ([-99, 81], [1225, 884], [1225, 884], Some([0, 0])),
            // It has shrunk, grown past the buffer, or moved since it was measured.
            ([-100, 50], [1227, 900], with_border, None),
            ([-100, 50], framed, [1200, 923], None),
            ([-90, 50], framed, with_border, None),
        ] {
            assert_eq!(client_corner(client, outline, drawn, buffer), corner);
        }
    }
}
