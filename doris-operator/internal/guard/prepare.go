package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// Plan says what has to happen before the entry point runs. The zero value means that it can simply run.
type Plan struct {
	// DroppedName is the FE's name if Doris has dropped it. Its metadata must then be set aside.
	DroppedName string
	// Empty is true if the FE starts without metadata, so that its entry point may try to found a cluster.
	Empty bool
}

// Decide makes the Plan for an FE. roleFile holds the contents of its RoleFile, and is nil if there is no such
// file. droppedFile holds the contents of guardcontract.DroppedFile.
func Decide(roleFile *string, droppedFile string) Plan {
	if roleFile == nil {
		return Plan{Empty: true}
	}

	name := frontendName(*roleFile)
	if slices.Contains(strings.Fields(droppedFile), name) {
		return Plan{DroppedName: name, Empty: true}
	}

	return Plan{}
}

// frontendName returns the name in a RoleFile, which is a Java properties file.
func frontendName(roleFile string) string {
	for line := range strings.Lines(roleFile) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "name" {
			continue
		}

		// A name may contain an IPv6 address, whose colons Java escapes with backslashes.
		return strings.ReplaceAll(strings.TrimSpace(value), `\`, "")
	}

	return ""
}

// Prepare makes the Plan, and sets the metadata aside if Doris has dropped the FE. Unless the Plan says that the FE
// is empty, the guard has nothing more to do.
func (g Guard) Prepare() (Plan, error) {
	// A failure, as on a read-only root file system, is only logged, because newer entry points do not need the link.
	if err := linkRoleFile(g.MetaDir, g.DefaultMetaDir); err != nil {
		g.Log.Printf("an entry point from before June 2025 will not find this FE's metadata: %v", err)
	}

	roleFile, err := readOptional(filepath.Join(g.MetaDir, RoleFile))
	if err != nil {
		return Plan{}, err
	}

	droppedFile, err := g.readOrder(guardcontract.DroppedFile)
	if err != nil {
		return Plan{}, err
	}

	plan := Decide(roleFile, droppedFile)
	if plan.DroppedName == "" {
		return plan, nil
	}

	asideDir, err := setMetadataAside(g.MetaDir)
	if err != nil {
		return Plan{}, fmt.Errorf("setting aside the metadata of %s, which has been dropped: %w", plan.DroppedName, err)
	}

	g.Log.Printf("%s has been dropped, so this FE joins as a new one. Its metadata is now in %s",
		plan.DroppedName, asideDir)

	return plan, nil
}
