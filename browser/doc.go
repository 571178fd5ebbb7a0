// Package browser shows a page as a visitor sees it, by running its scripts in
// Chromium. Give a [Chromium] to an audit as Options.Browser, and VIS-01 compares
// that with the HTML that an agent gets.
//
// Chromium has no network of its own. Each request is handed to a [fetch.Session], so
// the Fetcher's address guard and the session's limits hold, and a recording replays.
// What cannot be handed over, such as a WebSocket, WebRTC or a DNS look-up, fails.
//
// Each page gets a new process, with an empty profile, in Chromium's sandbox.
package browser
