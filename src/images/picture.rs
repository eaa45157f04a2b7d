//! Tells the other things that are called images from those of containers.

const ENDINGS: [&str; 15] = [
    "avif", "bmp", "gif", "ico", "iso", "jpeg", "jpg", "ova", "png", "qcow2", "svg", "tif", "tiff",
    "vmdk", "webp",
];

/// Whether `text` is a picture or a disk, or the path of one. A tag may end in anything.
pub(super) fn is_picture(text: &str) -> bool {
    let file = text.split(['?', '#']).next().and_then(|it| it.rsplit('/').next());
    let ending = file.filter(|it| !it.contains(':')).and_then(|it| it.rsplit_once('.'));
    text.starts_with("data:image/")
        || ending.is_some_and(|(_, it)| ENDINGS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}
