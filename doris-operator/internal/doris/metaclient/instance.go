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

const maxConfKiB = 64

// Instance is the instance that an instance.conf asks for. An instance is one disaggregated cluster's record in the
// meta service, which says where the cluster's data is.
type Instance struct {
	ID   string
	Name string

	// createBody is the body of the request that creates the instance, exactly as the user wrote it.
	createBody json.RawMessage
	// store is nil if the data is in HDFS, which has no keys.
	store *objectStore
}

// instanceConf holds the fields of an instance.conf that the operator reads.
type instanceConf struct {
	ID    string       `json:"instance_id"`
	Name  string       `json:"name"`
	Vault vault        `json:"vault"`
	Store *objectStore `json:"obj_info"`
}

// objectStore is a place in an object store, and the credentials for it.
type objectStore struct {
	AccessKey string `json:"ak"`
	SecretKey string `json:"sk"`
	Bucket    string `json:"bucket"`
	Prefix    string `json:"prefix"`
	Endpoint  string `json:"endpoint"`
	Region    string `json:"region"`
	Provider  string `json:"provider"`
	UserID    string `json:"user_id"`
	RoleARN   string `json:"role_arn"`
}

// vault is a named place for data, either in an object store or in HDFS.
type vault struct {
	Name  string       `json:"name"`
	Store *objectStore `json:"obj_info"`
	HDFS  *struct {
		BuildConf struct {
			FSName string `json:"fs_name"`
		} `json:"build_conf"`
	} `json:"hdfs_info"`
}

// ParseInstance reads the JSON of an instance.conf. The file holds keys, so the errors quote none of it.
func ParseInstance(text []byte) (Instance, error) {
	if len(text) > maxConfKiB*1024 {
		return Instance{}, fmt.Errorf("it is larger than %d KiB", maxConfKiB)
	}

	const byteOrderMark = "\ufeff"
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))

	var conf instanceConf
	if err := json.Unmarshal(text, &conf); err != nil {
		return Instance{}, describeJSONError(err, text)
	}

	if err := conf.validate(); err != nil {
		return Instance{}, err
	}

	return Instance{
		ID:         conf.ID,
		Name:       cmp.Or(conf.Name, conf.ID),
		createBody: text,
		store:      conf.objectStore(),
	}, nil
}

// describeJSONError says where the JSON is wrong, without quoting it.
func describeJSONError(err error, text []byte) error {
	if syntaxError, isSyntaxError := errors.AsType[*json.SyntaxError](err); isSyntaxError {
		line := 1 + bytes.Count(text[:syntaxError.Offset], []byte("\n"))
		return fmt.Errorf("line %d is not valid JSON", line)
	}

	if typeError, isTypeError := errors.AsType[*json.UnmarshalTypeError](err); isTypeError {
		field := cmp.Or(typeError.Field, "the whole file")

		// For a number, the decoder puts the value after the type.
		jsonType, _, _ := strings.Cut(typeError.Value, " ")

		return fmt.Errorf("%s cannot be a JSON %s", field, jsonType)
	}

	return err
}

// objectStore returns the vault's store, or else the one in the older place for it. It is nil if there is neither.
func (c instanceConf) objectStore() *objectStore {
	if c.Vault.Store != nil {
		return c.Vault.Store
	}

	return c.Store
}

func (c instanceConf) validate() error {
	// The ID becomes a part of each node's cloud_unique_id, whose parts are separated by colons.
	if c.ID == "" || strings.ContainsAny(c.ID, ": \t\r\n") {
		return errors.New("instance_id must be set, with no colon or space")
	}

	if store := c.objectStore(); store != nil {
		return store.validate()
	}

	if c.Vault.HDFS == nil || c.Vault.HDFS.BuildConf.FSName == "" {
		return errors.New("set vault.obj_info, or vault.hdfs_info.build_conf.fs_name")
	}

	return nil
}

func (s objectStore) validate() error {
	if s.Bucket == "" || s.Endpoint == "" {
		return errors.New("obj_info needs bucket and endpoint")
	}

	hasKeys := s.AccessKey != "" && s.SecretKey != ""
	if !hasKeys && s.RoleARN == "" {
		return errors.New("obj_info needs ak and sk")
	}

	return nil
}

// isSamePlace reports whether two stores have the same bucket and prefix.
func (s objectStore) isSamePlace(other objectStore) bool {
	return s.Bucket == other.Bucket && strings.Trim(s.Prefix, "/ ") == strings.Trim(other.Prefix, "/ ")
}

// Stored holds the places for data that the meta service has stored for an instance.
type Stored struct {
	// stores are set for an instance that was created before Doris had vaults.
	stores []objectStore
	vaults []vault
}

// findStore returns the store that has the wanted bucket and prefix, or nil. If that store is in a vault, it also
// returns the vault's name.
func (s *Stored) findStore(wanted *objectStore) (store *objectStore, vaultName string) {
	for _, candidate := range s.vaults {
		if candidate.Store != nil && wanted.isSamePlace(*candidate.Store) {
			return candidate.Store, candidate.Name
		}
	}

	if i := slices.IndexFunc(s.stores, wanted.isSamePlace); i >= 0 {
		return &s.stores[i], ""
	}

	return nil, ""
}

// Matches reports whether the instance is stored as wanted, so that there is nothing to write. stored may be nil.
func (i Instance) Matches(stored *Stored) bool {
	if stored == nil {
		return false
	}

	if i.store == nil {
		return true
	}

	current, _ := stored.findStore(i.store)
	if current == nil || current.AccessKey != i.store.AccessKey {
		return false
	}

	// Some releases mask the secret key in their answers, so it cannot be compared.
	isMasked := strings.Trim(current.SecretKey, "x*") == ""

	return isMasked || current.SecretKey == i.store.SecretKey
}

// secrets returns the keys that no error may contain.
func (i Instance) secrets() []string {
	if i.store == nil {
		return nil
	}

	return []string{i.store.SecretKey, i.store.AccessKey}
}
