package sniff

import (
	"encoding/json"
	"strconv"
	"strings"
)

// IsErrorJSON reports whether body is a JSON-RPC error, a problem document, or an
// object that only reports an error or a status.
func IsErrorJSON(body string) bool {
	const maxReportBytes = 16 << 10
	if len(body) > maxReportBytes {
		return false
	}
	text := strings.TrimSpace(head(body))
	var members map[string]json.RawMessage
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &members) != nil {
		return false
	}
	var failed, reports, described, hasContent bool
	for key, raw := range members {
		value := string(raw)
		switch strings.ToLower(keySeparators.Replace(key)) {
		case "error", "errors", "errorcode", "errormessage", "errcode", "errmsg", "exception", "fault":
			reports, failed = true, failed || !isNothing(value)
		case "status", "statuscode", "code", "httpstatus":
			word := strings.ToLower(strings.Trim(value, `"`))
			code, _ := strconv.Atoi(word)
			reports, failed = true, failed || 400 <= code && code < 600 || word == "error" || word == "fail" || word == "failed"
		case "success", "ok":
			reports, failed = true, failed || value == "false"
		case "message", "msg", "detail", "details", "reason", "health", "healthy", "alive", "uptime", "statustext", "statusmessage":
			reports = true
		case "jsonrpc", "id", "type", "title", "instance", "timestamp", "time", "date", "path", "method", "requestid", "traceid",
			"version", "service", "server", "environment", "hint", "documentationurl":
		case "data", "result":
			hasContent = hasContent || !isNothing(value) && !strings.HasPrefix(value, `{"status":`)
		case "capabilities", "skills", "tools", "remotes", "serverinfo", "linkset", "paths", "ucp":
			described = true
		default:
			hasContent = true
		}
	}
	return !described && (failed || reports && !hasContent)
}

var keySeparators = strings.NewReplacer("_", "", "-", "")

func isNothing(value string) bool {
	switch value {
	case "null", "false", "0", `""`, "[]", "{}":
		return true
	}
	return false
}
