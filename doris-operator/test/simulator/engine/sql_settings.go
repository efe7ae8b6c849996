package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// defaultSettings are the FE settings that the simulator has. Only the master's values have an effect. A statement
// that sets one is forwarded to the master, but a statement that shows one is not.
// Source: Config.java.
var defaultSettings = map[string]string{
	"disable_balance":                 "false",
	"disable_colocate_balance":        "false",
	"disable_disk_balance":            "false",
	"disable_tablet_scheduler":        "false",
	"drop_backend_after_decommission": "true",
}

// masterHasSet reports whether a setting is true on the cluster's master.
func (c *catalog) masterHasSet(key string) bool {
	return c.master.settings[key] == "true"
}

// showSettings handles SHOW FRONTEND CONFIG.
// Source: ShowConfigCommand.java; ShowExecutor.java for a disaggregated cluster of 3.0.
func showSettings(call statementCall) (Result, error) {
	isOnlyForRoot := call.cluster.mode != modeClassic && call.release() == Release30
	if isOnlyForRoot && call.session.user != rootUser {
		return Result{}, refuse("Unsupported operation")
	}

	like := "%"
	if call.args.has(0) {
		like = call.args.text(0)
	}

	keyPattern := compileLike(like)
	settings := call.session.fe.settings
	result := Result{Columns: strings.Fields("Key Value Type IsMutable MasterOnly Comment")}

	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !keyPattern.MatchString(key) {
			continue
		}

		result.addRow(map[string]any{
			"Key":        key,
			"Value":      settings[key],
			"Type":       "boolean",
			"IsMutable":  true,
			"MasterOnly": true,
			"Comment":    "",
		})
	}

	return result, nil
}

// compileLike turns the pattern of a LIKE clause into a regular expression.
func compileLike(like string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(like, "?"))
	withWildcards := strings.NewReplacer("%", ".*", "_", ".").Replace(quoted)

	return regexp.MustCompile("(?s)^" + withWildcards + "$")
}

// changeSetting handles ADMIN SET FRONTEND CONFIG.
// Source: AdminSetFrontendConfigCommand.java, ConfigBase.java.
func changeSetting(call statementCall) error {
	keysAndValues := call.args.texts(0)
	if len(keysAndValues) != 2 {
		return refuse("config parameter size is not equal to 1")
	}

	key := keysAndValues[0]
	if _, exists := defaultSettings[key]; !exists {
		return refuse("Config '%s' does not exist", key)
	}

	value := strings.ToLower(keysAndValues[1])
	if value != "true" && value != "false" {
		return refuse("Failed to set config '%s'. err: type mismatch", key)
	}

	call.cluster.master.settings[key] = value

	return nil
}
