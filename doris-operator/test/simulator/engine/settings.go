package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// defaultSettings are all for the master only: setting one is forwarded to it, and showing one is not.
// Source: Config.java.
var defaultSettings = map[string]string{
	"disable_balance":                 "false",
	"disable_colocate_balance":        "false",
	"disable_disk_balance":            "false",
	"disable_tablet_scheduler":        "false",
	"drop_backend_after_decommission": "true",
}

// showSettings follows ShowConfigCommand.java, and ShowExecutor.java for a disaggregated 3.0.
func showSettings(x call) (Result, error) {
	if x.c.mode != classic && x.release() == Release30 && x.user != root {
		return Result{}, refuse("Unsupported operation")
	}

	like := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(x.text(0), "?"))) + "$")
	result := Result{Columns: strings.Fields("Key Value Type IsMutable MasterOnly Comment")}
	for _, key := range slices.Sorted(maps.Keys(x.fe.settings)) {
		if x.arguments[0] == "" || like.MatchString(key) {
			result.Rows = append(result.Rows, []string{key, x.fe.settings[key], "boolean", "true", "true", ""})
		}
	}

	return result, nil
}

// changeSetting follows AdminSetFrontendConfigCommand.java and ConfigBase.java.
func changeSetting(x call) error {
	if len(x.texts(1)) != 2 {
		return refuse("config parameter size is not equal to 1")
	}

	key := x.texts(1)[0]
	value := strings.ToLower(x.texts(1)[1])
	switch {
	case defaultSettings[key] == "":
		return refuse("Config '%s' does not exist", key)
	case value != "true" && value != "false":
		return refuse("Failed to set config '%s'. err: type mismatch", key)
	}

	x.master().settings[key] = value

	return nil
}
