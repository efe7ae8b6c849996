package metaclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const largestConf = 64 << 10

// Instance is what an instance.conf asks for.
type Instance struct {
	ID, Name string

	// body is the request to create it, as the user wrote it.
	body json.RawMessage
	// store is nil for HDFS, which has no keys.
	store *objectStore
}

type objectStore struct {
	AK       string `json:"ak"`
	SK       string `json:"sk"`
	Bucket   string `json:"bucket"`
	Prefix   string `json:"prefix"`
	Endpoint string `json:"endpoint"`
	Region   string `json:"region"`
	Provider string `json:"provider"`
	UserID   string `json:"user_id"`
	RoleARN  string `json:"role_arn"`
}

type vault struct {
	Name  string       `json:"name"`
	Store *objectStore `json:"obj_info"`
	HDFS  *struct {
		Build struct {
			Name string `json:"fs_name"`
		} `json:"build_conf"`
	} `json:"hdfs_info"`
}

// ParseInstance reads the JSON of an instance.conf. Its errors quote none of it.
func ParseInstance(conf []byte) (Instance, error) {
	if len(conf) > largestConf {
		return Instance{}, fmt.Errorf("it is larger than %d KiB", largestConf>>10)
	}

	conf = bytes.TrimPrefix(conf, []byte("\ufeff"))

	var parsed struct {
		ID    string       `json:"instance_id"`
		Name  string       `json:"name"`
		Vault vault        `json:"vault"`
		Store *objectStore `json:"obj_info"`
	}

	err := json.Unmarshal(conf, &parsed)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return Instance{}, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(conf[:syntax.Offset], []byte("\n")))
	}

	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return Instance{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "the whole"), strings.Fields(mistyped.Value)[0])
	}

	if err != nil {
		return Instance{}, err
	}

	instance := Instance{
		ID:    parsed.ID,
		Name:  cmp.Or(parsed.Name, parsed.ID),
		body:  conf,
		store: cmp.Or(parsed.Vault.Store, parsed.Store),
	}

	hdfs := parsed.Vault.HDFS
	switch {
	case parsed.ID == "" || strings.ContainsAny(parsed.ID, ": \t\r\n"):
		return Instance{}, errors.New("instance_id must be set, with no colon or space")
	case instance.store == nil && (hdfs == nil || hdfs.Build.Name == ""):
		return Instance{}, errors.New("set vault.obj_info, or vault.hdfs_info.build_conf.fs_name")
	case instance.store != nil && (instance.store.Bucket == "" || instance.store.Endpoint == ""):
		return Instance{}, errors.New("obj_info needs bucket and endpoint")
	case instance.store != nil && instance.store.RoleARN == "" && (instance.store.AK == "" || instance.store.SK == ""):
		return Instance{}, errors.New("obj_info needs ak and sk")
	}

	return instance, nil
}

// Stored is what the meta service holds of an instance.
type Stored struct {
	// stores are those of an instance from before vaults.
	stores []objectStore
	vaults []vault
}

// find returns the store at the same place, and the name of its vault if it is in one.
func (s *Stored) find(wanted *objectStore) (store *objectStore, vaultName string) {
	same := func(other objectStore) bool {
		return other.Bucket == wanted.Bucket && strings.Trim(other.Prefix, "/ ") == strings.Trim(wanted.Prefix, "/ ")
	}
	for _, v := range s.vaults {
		if v.Store != nil && same(*v.Store) {
			return v.Store, v.Name
		}
	}

	if i := slices.IndexFunc(s.stores, same); i >= 0 {
		return &s.stores[i], ""
	}

	return nil, ""
}

// Matches reports whether there is nothing to write.
func (i Instance) Matches(stored *Stored) bool {
	if stored == nil || i.store == nil {
		return stored != nil
	}

	store, _ := stored.find(i.store)

	// Some releases mask the secret key in their answers.
	return store != nil && store.AK == i.store.AK && (store.SK == i.store.SK || strings.Trim(store.SK, "x*") == "")
}

func (i Instance) secrets() []string {
	if i.store == nil {
		return nil
	}

	return []string{i.store.SK, i.store.AK}
}
