// Package localetcd configures, runs and questions one stock etcd process.
package localetcd

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The minor versions of etcd 3 whose settings and files the agent knows.
const (
	oldestMinor = 5
	newestMinor = 7
)

const useStockImage = "set spec.etcd.image to a stock etcd 3.5, 3.6 or 3.7 image"

// Program is an etcd executable of a supported version.
type Program struct {
	Path    string
	Version string
	Minor   int
}

var versionLine = regexp.MustCompile(`(?m)^etcd Version: (\S+)`)

// FindProgram checks the etcd at path or, if that is empty, the one that the image provides.
func FindProgram(ctx context.Context, path string) (Program, error) {
	if path == "" {
		var err error
		path, err = exec.LookPath("etcd")
		if err != nil {
			path = "/usr/local/bin/etcd"
		}
	}

	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()

	output, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return Program{}, fmt.Errorf("cannot run etcd (%w); %s", err, useStockImage)
	}

	match := versionLine.FindSubmatch(output)
	if match == nil {
		return Program{}, fmt.Errorf("%s is not etcd; %s", path, useStockImage)
	}

	version := string(match[1])
	minor := member.ParseVersion(version).Minor
	if minor < oldestMinor || minor > newestMinor {
		return Program{}, fmt.Errorf("etcd %s is not supported; %s", version, useStockImage)
	}

	return Program{Path: path, Version: version, Minor: minor}, nil
}

// CanOpen refuses data that is more than one minor version behind, which etcd might convert in a
// way that no version can use. etcd itself refuses data that is too new.
func (p Program) CanOpen(clusterVersion string) error {
	// A new cluster says 3.0 until its leader has heard from every member.
	if minor := member.ParseVersion(clusterVersion).Minor; minor > 0 && p.Minor > minor+1 {
		return fmt.Errorf(
			"the data is from etcd 3.%d, and etcd %s would skip a version; set spec.etcd.image to etcd 3.%d first",
			minor, p.Version, minor+1)
	}

	return nil
}
