//! Cards in the browser.
