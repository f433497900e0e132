//! Parts of one window, through Windows Graphics Capture.
//!
//! xcap's `wgc` feature opens a session for every picture, copies the whole window, and takes
//! away its copying from the screen. Here one session stays open, and frames stay on the graphics
//! card but for the parts that are read.

#![expect(unsafe_code, reason = "Win32 and Direct3D calls")]

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use windows::Foundation::TypedEventHandler;
use windows::Graphics::Capture::{
    Direct3D11CaptureFrame, Direct3D11CaptureFramePool, GraphicsCaptureItem, GraphicsCaptureSession,
};
use windows::Graphics::DirectX::DirectXPixelFormat;
use windows::Graphics::SizeInt32;
use windows::Win32::Foundation::{HMODULE, HWND, RECT};
use windows::Win32::Graphics::Direct3D::D3D_DRIVER_TYPE_HARDWARE;
use windows::Win32::Graphics::Direct3D11 as d3d;
use windows::Win32::Graphics::Dwm::{DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute};
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_SAMPLE_DESC};
use windows::Win32::Graphics::Dxgi::IDXGIDevice;
use windows::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows::Win32::System::WinRT::Direct3D11::{
    CreateDirect3D11DeviceFromDXGIDevice, IDirect3DDxgiInterfaceAccess,
};
use windows::Win32::System::WinRT::Graphics::Capture::IGraphicsCaptureItemInterop;
use windows::core::{IInspectable, Interface, factory};

use super::frame::client_corner;
use crate::game::live::CaptureFault;
use crate::game::live::canvas::{Canvas, Channels};
use crate::game::live::desktop::DesktopRect;
use crate::game::live::screen::Region;
use crate::say::{Problem, ensure};

/// The picture is the window's own, whatever covers it.
pub(super) const SEES_THROUGH: bool = true;

/// A session sends its first frame at once, even of a window that is not drawing.
const FIRST_FRAME: Duration = Duration::from_millis(250);
/// One frame is kept while the next comes.
const BUFFERS: i32 = 2;

/// Closing a frame gives its buffer back to the pool.
struct Frame(Direct3D11CaptureFrame);

impl Drop for Frame {
    fn drop(&mut self) {
        let _ = self.0.Close();
    }
}

pub(super) struct WindowFeed {
    id: u32,
    client_size: [u32; 2],
    pool_size: SizeInt32,
    pool: Direct3D11CaptureFramePool,
    session: GraphicsCaptureSession,
    latest: Arc<(Mutex<Option<Frame>>, Condvar)>,
    context: d3d::ID3D11DeviceContext,
    /// As large as the client area, and readable by the processor.
    staging: d3d::ID3D11Texture2D,
    /// The time of the last frame read, in the system's units.
    read_time: i64,
}

impl WindowFeed {
    pub fn open(id: u32, client: DesktopRect) -> Result<Self, Problem> {
        ensure!(
            GraphicsCaptureSession::IsSupported().unwrap_or(false),
            CaptureFault::NoGraphicsCapture
        );
        let interop = factory::<GraphicsCaptureItem, IGraphicsCaptureItemInterop>()?;
        // SAFETY: a handle that is no window's gives an error.
        let item: GraphicsCaptureItem = unsafe { interop.CreateForWindow(handle(id)) }?;
        let (device, context) = graphics_card()?;
        let staging = staging_texture(&device, client)?;
        // SAFETY: the argument is a live device.
        let shared =
            unsafe { CreateDirect3D11DeviceFromDXGIDevice(&device.cast::<IDXGIDevice>()?) }?;
        let pool_size = item.Size()?;
        let pool = Direct3D11CaptureFramePool::CreateFreeThreaded(
            &shared.cast::<windows::Graphics::DirectX::Direct3D11::IDirect3DDevice>()?,
            DirectXPixelFormat::B8G8R8A8UIntNormalized,
            BUFFERS,
            pool_size,
        )?;
        let feed = Self {
            id,
            client_size: [client.width, client.height],
            pool_size,
            session: pool.CreateCaptureSession(&item)?,
            pool,
            latest: Arc::default(),
            context,
            staging,
            read_time: 0,
        };
        feed.start()?;
        Ok(feed)
    }

    /// A full pool drops new frames, so each is taken out as it comes, in place of the last.
    fn start(&self) -> windows::core::Result<()> {
        let latest = Arc::downgrade(&self.latest);
        let keep =
            TypedEventHandler::<Direct3D11CaptureFramePool, IInspectable>::new(move |pool, _| {
                let frame = Frame(pool.ok()?.TryGetNextFrame()?);
                if let Some(latest) = latest.upgrade() {
                    *latest.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(frame);
                    latest.1.notify_one();
                }
                Ok(())
            });
        self.pool.FrameArrived(&keep)?;
        // Older versions of Windows have neither setting, and draw the cursor and a border.
        let _ = self.session.SetIsCursorCaptureEnabled(false);
        let _ = self.session.SetIsBorderRequired(false);
        self.session.StartCapture()
    }

    pub fn fits(&self, client: DesktopRect) -> bool {
        self.client_size == [client.width, client.height]
    }

    pub fn grab(
        &mut self,
        client: DesktopRect,
        regions: &[Region],
        canvas: &mut Canvas,
    ) -> Result<Instant, Problem> {
        let time = self.copy_to_staging(client, regions)?;
        // With no new frame, the last is still what the window shows.
        let is_new = std::mem::replace(&mut self.read_time, time) != time;
        let (now, age) = (
            Instant::now(),
            if is_new { age(time)? } else { Duration::ZERO },
        );
        let mut mapped = d3d::D3D11_MAPPED_SUBRESOURCE::default();
        // SAFETY: a mapped texture is `RowPitch` bytes for each of its rows, the last of which may
        // end with its pixels. The slice is of no more than that, and is gone before `Unmap`.
        unsafe {
            let out = Some(&raw mut mapped);
            self.context
                .Map(&self.staging, 0, d3d::D3D11_MAP_READ, 0, out)?;
            let [width, height] = self.client_size.map(|pixels| pixels as usize);
            let pitch = mapped.RowPitch as usize;
            let length = pitch * (height - 1) + width * 4;
            let bytes = std::slice::from_raw_parts(mapped.pData.cast::<u8>(), length);
            for region in regions {
                let columns = region.left as usize * 4..(region.left + region.width) as usize * 4;
                let rows = bytes.chunks(pitch).skip(region.top as usize);
                let rows = rows
                    .take(region.height as usize)
                    .filter_map(|row| row.get(columns.clone()));
                canvas.put([region.left, region.top], rows, Channels::Bgra);
            }
            self.context.Unmap(&self.staging, 0);
        }
        Ok(now.checked_sub(age).unwrap_or(now))
    }

    /// Returns the time at which the frame that was copied went to the screen.
    fn copy_to_staging(&self, client: DesktopRect, regions: &[Region]) -> Result<i64, Problem> {
        let (latest, arrival) = &*self.latest;
        let latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = arrival.wait_timeout_while(latest, FIRST_FRAME, |frame| frame.is_none());
        let (latest, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let Frame(frame) = latest.as_ref().ok_or(CaptureFault::NoPicture)?;
        let [left, top] = self.corner(client, frame.ContentSize()?)?;
        let access: IDirect3DDxgiInterfaceAccess = frame.Surface()?.cast()?;
        // SAFETY: the call has no precondition.
        let texture: d3d::ID3D11Texture2D = unsafe { access.GetInterface() }?;
        for region in regions {
            let (x, y) = (region.left, region.top);
            let part = d3d::D3D11_BOX {
                left: left + x,
                top: top + y,
                front: 0,
                right: left + x + region.width,
                bottom: top + y + region.height,
                back: 1,
            };
            let part = Some(&raw const part);
            // SAFETY: a region lies in the client area, which `fits` has found to be the size of
            // the one texture, and `corner` to lie in the other.
            unsafe {
                self.context
                    .CopySubresourceRegion(&self.staging, 0, x, y, 0, &texture, 0, part)
            };
        }
        // SAFETY: the call has no precondition.
        unsafe { self.context.Flush() };
        Ok(frame.SystemRelativeTime()?.Duration)
    }

    /// Where the client area begins in a frame, which has the title bar too.
    fn corner(&self, client: DesktopRect, drawn: SizeInt32) -> Result<[u32; 2], Problem> {
        let mut outline = RECT::default();
        let (out, size) = ((&raw mut outline).cast(), size_of::<RECT>() as u32);
        // SAFETY: any handle is allowed, and the buffer is a live `RECT` whose size is given.
        unsafe { DwmGetWindowAttribute(handle(self.id), DWMWA_EXTENDED_FRAME_BOUNDS, out, size) }?;
        let [drawn, buffer] = [drawn, self.pool_size].map(|size| [size.Width, size.Height]);
        client_corner(client, [outline.left, outline.top], drawn, buffer)
            .ok_or_else(|| CaptureFault::PictureTooSmall.into())
    }
}

impl Drop for WindowFeed {
    fn drop(&mut self) {
        let _ = self.session.Close();
        let _ = self.pool.Close();
    }
}

/// A window's handle is its 32 bits, with the sign extended.
fn handle(id: u32) -> HWND {
    HWND(std::ptr::without_provenance_mut(id as i32 as usize))
}

fn graphics_card() -> Result<(d3d::ID3D11Device, d3d::ID3D11DeviceContext), Problem> {
    let (mut device, mut context) = (None, None);
    // SAFETY: both pointers are to live values of the right type.
    unsafe {
        d3d::D3D11CreateDevice(
            None,
            D3D_DRIVER_TYPE_HARDWARE,
            HMODULE::default(),
            d3d::D3D11_CREATE_DEVICE_BGRA_SUPPORT,
            None,
            d3d::D3D11_SDK_VERSION,
            Some(&raw mut device),
            None,
            Some(&raw mut context),
        )
    }?;
    let (device, context) = device.zip(context).ok_or(CaptureFault::NoGraphicsCard)?;
    let guard: d3d::ID3D11Multithread = context.cast()?;
    // The pool uses the device on a thread of its own.
    // SAFETY: the call has no precondition.
    let _ = unsafe { guard.SetMultithreadProtected(true) };
    Ok((device, context))
}

fn staging_texture(
    device: &d3d::ID3D11Device,
    client: DesktopRect,
) -> Result<d3d::ID3D11Texture2D, Problem> {
    let description = d3d::D3D11_TEXTURE2D_DESC {
        Width: client.width,
        Height: client.height,
        MipLevels: 1,
        ArraySize: 1,
        Format: DXGI_FORMAT_B8G8R8A8_UNORM,
        SampleDesc: DXGI_SAMPLE_DESC {
            Count: 1,
            Quality: 0,
        },
        Usage: d3d::D3D11_USAGE_STAGING,
        CPUAccessFlags: d3d::D3D11_CPU_ACCESS_READ.0 as u32,
        ..Default::default()
    };
    let mut texture = None;
    // SAFETY: both pointers are to live values of the right type.
    unsafe { device.CreateTexture2D(&raw const description, None, Some(&raw mut texture)) }?;
    Ok(texture.ok_or(CaptureFault::GraphicsCardFull)?)
}

/// How long ago a frame was shown. Its time is the performance counter's, in tenths of a microsecond.
fn age(time: i64) -> windows::core::Result<Duration> {
    let (mut count, mut per_second) = (0, 0);
    // SAFETY: both pointers are to live values.
    unsafe {
        QueryPerformanceCounter(&raw mut count)?;
        QueryPerformanceFrequency(&raw mut per_second)?;
    }
    let age_s = count as f64 / per_second as f64 - time as f64 / 1e7;
    Ok(Duration::try_from_secs_f64(age_s).unwrap_or_default())
}
