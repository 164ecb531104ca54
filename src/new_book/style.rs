//! The colours and formats that all of the program's workbooks share.

use rust_xlsxwriter::{ChartFont, Color, Format, FormatAlign, FormatBorder, Worksheet};

use crate::user_text::{clipped, length, one_line};

pub const NAVY: Color = Color::RGB(0x1f_3a5f);
pub const GREY: Color = Color::RGB(0x66_6f7a);
pub const RULE: Color = Color::RGB(0xd5_dbe3);
pub const PALE: Color = Color::RGB(0xea_eff5);

/// The header of a table.
pub fn header() -> Format {
    Format::new()
        .set_bold()
        .set_font_color(Color::White)
        .set_background_color(NAVY)
        .set_align(FormatAlign::VerticalCenter)
}

/// The first line of a sheet that is not a table.
pub fn title() -> Format {
    Format::new()
        .set_bold()
        .set_font_size(18)
        .set_font_color(NAVY)
        .set_align(FormatAlign::VerticalCenter)
}

/// The heading of a part of such a sheet.
pub fn heading() -> Format {
    let format = Format::new()
        .set_bold()
        .set_font_size(13)
        .set_font_color(NAVY);
    format
        .set_border_bottom(FormatBorder::Medium)
        .set_border_bottom_color(NAVY)
}

/// The title of a chart.
pub fn chart_title() -> ChartFont {
    let mut font = ChartFont::new();
    font.set_size(12).set_bold().set_color(NAVY);
    font
}

/// A cell of a table's body.
pub fn body() -> Format {
    Format::new().set_align(FormatAlign::Top)
}

/// Text that runs over several lines.
pub fn prose() -> Format {
    body().set_text_wrap()
}

/// A remark in small print.
pub fn remark() -> Format {
    prose().set_italic().set_font_color(GREY)
}

/// A number with separators and this many decimal places, in red below 0.
pub fn number(places: u32) -> Format {
    let digits = if places == 0 {
        "#,##0".to_owned()
    } else {
        format!("#,##0.{}", "0".repeat(places as usize))
    };
    body().set_num_format(format!("{digits};[Red]-{digits}"))
}

/// A cell of a table's body, in colours.
pub fn tinted(ink: u32, paper: u32) -> Format {
    body()
        .set_font_color(Color::RGB(ink))
        .set_background_color(Color::RGB(paper))
}

/// The colours of a warning, a draw or an order that was done in part.
pub fn caution() -> Format {
    tinted(0x7f_5a00, 0xff_f2c6)
}

/// About how many lines a text wraps to in a column of this width. Letters are narrower than the digits
/// that widths count.
pub fn lines_of(text: &str, width: usize) -> usize {
    let letters = (width + width / 10).max(1);
    if text.len() <= letters && !text.as_bytes().contains(&b'\n') {
        return 1;
    }
    text.split('\n')
        .map(|line| length(line).div_ceil(letters).max(1))
        .sum()
}

/// The height in points of a row of so many lines, up to the most that Excel allows.
pub fn height_of(lines: usize) -> f64 {
    (lines.clamp(1, 27) * 15 + 2) as f64
}

/// Sets a sheet up to print one page wide, under `title` and over its name and page number.
pub fn set_up_page(sheet: &mut Worksheet, title: &str, is_wide: bool) {
    // An ampersand starts a code here, and the whole line may have 255 characters.
    let title = clipped(&one_line(title), 120).replace('&', "&&");
    sheet
        .set_header(format!("&L{title}"))
        .set_footer("&L&A&RPage &P of &N");
    sheet
        .set_print_fit_to_pages(1, 0)
        .set_margins(0.5, 0.5, 0.75, 0.75, 0.3, 0.3);
    if is_wide {
        sheet.set_landscape();
    }
}
