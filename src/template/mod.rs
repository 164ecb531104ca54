//! New game workbooks: the blank templates and the sample campaigns.

pub mod source;
