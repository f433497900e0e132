//! What can be wrong with marks, and with getting them.

use std::time::Duration;

use reqwest::StatusCode;

use crate::geo::{Point3, Spot};
use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum MarksFault {
    NotAReply,
    NotATable,
    NoData,
    NoSuchAccount,
    TooManyLinks,
    RowTooWide { count: usize, width: usize },
    UnknownKind(String),
    NotAddedThere { spot: Spot, nearest: Point3 },
    NoneAdded,
    SeveralAccounts,
    ListMissing,
    NoneOnMap { count: usize, map: String },
}

/// It names a secret, and never holds one.
#[derive(Debug)]
pub(crate) enum CredentialFault {
    Missing {
        key: &'static str,
        variable: &'static str,
    },
    OddCharacter {
        key: &'static str,
        variable: &'static str,
    },
    #[cfg_attr(not(unix), expect(dead_code))]
    ReadableByOthers,
    NotAnAssignment,
}

/// Why no marks came. A cause that is text is a library's.
#[derive(Debug)]
pub(crate) enum FetchFault {
    NotAUrl(String),
    NotHttps,
    NoTls(String),
    BadHeader(&'static str),
    TimedOut { host: String, timeout: Duration },
    Unreachable { host: String, cause: String },
    BrokeOff { host: String, cause: String },
    Busy(StatusCode),
    Refused(StatusCode),
    BadDeviceId,
    SignInExpired,
    BadTime,
    OtherCode(i64),
    TooLarge,
    Unusable(Problem),
    NoSavedMarks,
    TryingAgain(Problem),
    ClockDiffers { ahead_s: i64 },
}

impl FetchFault {
    /// What a reply's error `code` means.
    pub(super) fn of_code(code: i64) -> Self {
        match code {
            10001 => Self::BadDeviceId,
            10002 => Self::SignInExpired,
            10003 => Self::BadTime,
            _ => Self::OtherCode(code),
        }
    }

    /// Whether another try might work.
    pub(super) fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::TimedOut { .. }
                | Self::Unreachable { .. }
                | Self::BrokeOff { .. }
                | Self::Busy(_)
        )
    }
}
