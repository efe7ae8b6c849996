package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// suggestionTimeout is short, because a suggestion is only a hint, and listing a whole bucket can take long.
	suggestionTimeout = 5 * time.Second
	maxSuggestions    = 5
)

// storeFlags are the flags that name a backup store.
type storeFlags struct {
	url            string
	credentialsDir string
}

func (s *storeFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&s.url, "store", "", storeURLHelp)
	flags.StringVar(&s.credentialsDir, "credentials", "",
		"a directory with one file for each key of the store's Secret (default the provider's environment variables)")
}

// open connects to the store and lists it. It fails if the store has no snapshots.
func (s *storeFlags) open(ctx context.Context) (store.Bucket, format.Catalog, error) {
	bucket, err := s.connect(ctx)
	if err != nil {
		return nil, format.Catalog{}, err
	}

	catalog, err := restore.ListBackups(ctx, bucket)
	if errors.Is(err, restore.ErrEmpty) {
		suggestion := suggestURL(ctx, bucket)
		return nil, format.Catalog{}, fmt.Errorf("--store: %w; %s", err, suggestion)
	}

	if err != nil {
		return nil, format.Catalog{}, fmt.Errorf("--store: %w", err)
	}

	return bucket, catalog, nil
}

// connect opens the store that --store names. Without that flag, a command that runs in a member's pod uses that
// member's store.
func (s *storeFlags) connect(ctx context.Context) (store.Bucket, error) {
	if strings.TrimSpace(s.url) == "" {
		return connectToMembersStore(ctx)
	}

	bucket, err := connect.OpenURL(ctx, s.url, s.credentialsDir)
	if err != nil {
		return nil, fmt.Errorf("--store: %w", err)
	}

	return bucket, nil
}

func connectToMembersStore(ctx context.Context) (store.Bucket, error) {
	backup := readMembersBackupConfig()
	if backup == nil {
		return nil, errors.New("--store is missing; name the folder that holds v2/, such as file:///backups/store")
	}

	return connect.Open(ctx, backup.Store, backup.CredentialsDir)
}

// readMembersBackupConfig returns nil unless this process runs in the pod of a member that has backups.
func readMembersBackupConfig() *member.BackupConfig {
	text, err := os.ReadFile(filepath.Join(member.RunMount, member.AgentConfigFile))
	if err != nil {
		return nil
	}

	var config member.Config
	if err := yaml.Unmarshal(text, &config); err != nil {
		return nil
	}

	return config.Backup
}

// snapshotFolder matches a folder in which a store keeps snapshots, and captures the path of that store.
var snapshotFolder = regexp.MustCompile(`^(.+)/(?:v2|v1/Backup-[^/]*)$`)

// suggestURL looks for snapshots near a URL that names no store, and says how to correct the URL.
func suggestURL(ctx context.Context, bucket store.Bucket) string {
	ctx, cancel := context.WithTimeout(ctx, suggestionTimeout)
	defer cancel()

	// If the listing fails, the general advice at the end applies.
	objects, _ := bucket.List(ctx, "")

	storesBelow := map[string]bool{}
	for _, object := range objects {
		if _, isSnapshot := format.ParseName(path.Base(object.Key)); !isSnapshot {
			continue
		}

		folder := path.Dir(object.Key)
		match := snapshotFolder.FindStringSubmatch(folder)

		switch {
		case match != nil:
			storesBelow["/"+match[1]] = true
		case folder == ".":
			return "snapshots must be in a folder v2 below the URL, so if it ends in /v2, leave that off"
		case strings.HasPrefix(folder, "Backup-"):
			return "if the URL ends in /v1, leave that off"
		}
	}

	if len(storesBelow) == 0 {
		return "check the URL, which must name the folder that holds v2/"
	}

	suffixes := slices.Sorted(maps.Keys(storesBelow))
	if len(suffixes) > maxSuggestions {
		suffixes = suffixes[:maxSuggestions]
	}

	return "there are some further down, so add " + strings.Join(suffixes, " or ") + " to the URL"
}
