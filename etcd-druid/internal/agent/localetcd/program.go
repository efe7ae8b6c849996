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

const (
	// stockImagePath is where the stock image has etcd.
	stockImagePath = "/usr/local/bin/etcd"
	versionTimeout = 30 * time.Second

	useStockImage = "set spec.etcd.image to a stock etcd 3.5, 3.6 or 3.7 image"
)

var versionLine = regexp.MustCompile(`(?m)^etcd Version: (\S+)`)

// Program is an etcd executable of a supported version.
type Program struct {
	Path string
	// Version is the full version, such as 3.6.4, and Minor is its second number.
	Version string
	Minor   int
}

// FindProgram checks that the program at path is a supported version of etcd. If path is empty, it uses the etcd
// that the image provides.
func FindProgram(ctx context.Context, path string) (Program, error) {
	if path == "" {
		path = defaultPath()
	}

	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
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

func defaultPath() string {
	path, err := exec.LookPath("etcd")
	if err != nil {
		return stockImagePath
	}

	return path
}

// CanOpen returns an error if data of this cluster version is more than one minor version older than the program.
// etcd might convert such data into a form that no version can use. etcd itself refuses data that is too new.
func (p Program) CanOpen(clusterVersion string) error {
	dataMinor := member.ParseVersion(clusterVersion).Minor

	// A new cluster has version 3.0 until its leader has heard from every member.
	if dataMinor > 0 && p.Minor > dataMinor+1 {
		return fmt.Errorf(
			"the data is from etcd 3.%d, and etcd %s would skip a version; set spec.etcd.image to etcd 3.%d first",
			dataMinor, p.Version, dataMinor+1)
	}

	return nil
}
