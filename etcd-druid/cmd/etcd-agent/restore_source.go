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
	"strconv"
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

// backupSource is the store that restore, list and verify read.
type backupSource struct{ url, credentials string }

func (s *backupSource) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.url, "store", "",
		"the folder that holds v2/: a path, or a file://, s3://, gs:// or azblob:// URL")
	flags.StringVar(&s.credentials, "credentials", "",
		"a directory with a file for each key of the store's Secret (default the provider's usual environment)")
}

// open fails unless the store holds snapshots.
func (s backupSource) open(ctx context.Context) (store.Bucket, format.Catalog, error) {
	bucket, err := s.connect(ctx)
	if err != nil {
		return nil, format.Catalog{}, err
	}

	catalog, err := restore.Survey(ctx, bucket)
	if errors.Is(err, restore.ErrEmpty) {
		err = fmt.Errorf("%w; %s", err, lookAround(ctx, bucket))
	}

	if err != nil {
		return nil, format.Catalog{}, fmt.Errorf("--store: %w", err)
	}

	return bucket, catalog, nil
}

// connect takes the member's own store if the command runs in its pod, and names none.
func (s backupSource) connect(ctx context.Context) (store.Bucket, error) {
	if strings.TrimSpace(s.url) != "" {
		bucket, err := connect.URL(ctx, s.url, s.credentials)
		if err != nil {
			return nil, fmt.Errorf("--store: %w", err)
		}

		return bucket, nil
	}

	var config member.Config
	text, err := os.ReadFile(filepath.Join(member.RunMount, member.AgentConfigFile))
	if err != nil || yaml.Unmarshal(text, &config) != nil || config.Backup == nil {
		return nil, errors.New("--store is missing; name the folder that holds v2/, such as file:///backups/store")
	}

	return connect.Open(ctx, config.Backup.Store, config.Backup.CredentialsDir)
}

var storeAbove = regexp.MustCompile(`^(.+)/(?:v2|v1/Backup-[^/]*)$`)

// lookAround guesses what the URL should have been. It is only a hint, so it gives up early.
func lookAround(ctx context.Context, bucket store.Bucket) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	objects, _ := bucket.List(ctx, "")
	stores := map[string]bool{}
	for _, object := range objects {
		if _, ok := format.ParseName(path.Base(object.Key)); !ok {
			continue
		}

		folder := path.Dir(object.Key)
		if parts := storeAbove.FindStringSubmatch(folder); parts != nil {
			stores["/"+parts[1]] = true
		} else if folder == "." {
			return "snapshots must be in a folder v2 below the URL, so if it ends in /v2, leave that off"
		} else if strings.HasPrefix(folder, "Backup-") {
			return "if the URL ends in /v1, leave that off"
		}
	}

	if found := slices.Sorted(maps.Keys(stores)); len(found) > 0 {
		return "there are some further down, so add " + strings.Join(found[:min(len(found), 5)], " or ") + " to the URL"
	}

	return "check the URL, which must name the folder that holds v2/"
}

// decimal is a flag for a revision. pflag would read the 00000042 of a snapshot's name as octal.
type decimal int64

func (d *decimal) Type() string   { return "int" }
func (d *decimal) String() string { return strconv.FormatInt(int64(*d), 10) }

func (d *decimal) Set(text string) error {
	value, err := strconv.ParseInt(strings.NewReplacer("_", "", ",", "").Replace(strings.TrimSpace(text)), 10, 64)
	if err != nil {
		return errors.New("give a whole number")
	}

	*d = decimal(value)

	return nil
}

// interrupted words the error that a signal has caused.
func interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return errors.New("interrupted; nothing was changed")
	}

	return err
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}

	return fmt.Sprint(n, " ", noun)
}
