package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Note is a piece of text with optional tags and a due date.
type Note struct {
	ID   string   `json:"id"`
	Text string   `json:"text"`
	Tags []string `json:"tags"`
	Due  string   `json:"due,omitempty" format:"date"`
}

// A Store holds notes in memory, oldest first. It is safe for concurrent use.
type Store struct {
	mu     sync.Mutex
	notes  []Note
	lastID int
}

func sampleStore() *Store {
	return &Store{lastID: 3, notes: []Note{
		{ID: "n1", Text: "Buy milk & eggs", Tags: []string{"shopping"}},
		{ID: "n2", Text: "Renew the passport", Tags: []string{"travel"}, Due: "2030-06-01"},
		{ID: "n3", Text: "Oat milk froths best when cold"},
	}}
}

// Find returns the notes that contain text in any case, and have tag unless it is empty.
func (s *Store) Find(text, tag string) []Note {
	s.mu.Lock()
	defer s.mu.Unlock()
	text = strings.ToLower(text)
	var found []Note
	for _, note := range s.notes {
		if strings.Contains(strings.ToLower(note.Text), text) && (tag == "" || slices.Contains(note.Tags, tag)) {
			found = append(found, note)
		}
	}
	return found
}

// Get returns the note with the given id.
func (s *Store) Get(id string) (Note, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := s.index(id)
	if err != nil {
		return Note{}, err
	}
	return s.notes[i], nil
}

// Add stores a note under the next id.
func (s *Store) Add(note Note) (Note, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	note.ID = "n" + strconv.Itoa(s.lastID+1)
	if err := s.check(note); err != nil {
		return Note{}, err
	}
	s.lastID++
	s.notes = append(s.notes, note)
	return note, nil
}

// Update stores a note as edit leaves it.
func (s *Store) Update(id string, edit func(*Note)) (Note, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := s.index(id)
	if err != nil {
		return Note{}, err
	}
	note := s.notes[i]
	edit(&note)
	if err := s.check(note); err != nil {
		return Note{}, err
	}
	s.notes[i] = note
	return note, nil
}

// Delete removes a note. Its id is not used again.
func (s *Store) Delete(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := s.index(id)
	if err == nil {
		s.notes = slices.Delete(s.notes, i, i+1)
	}
	return err
}

func (s *Store) index(id string) (int, error) {
	i := slices.IndexFunc(s.notes, func(note Note) bool { return note.ID == id })
	if i < 0 {
		return 0, fmt.Errorf("no note has the id %q; find-notes lists the ids", id)
	}
	return i, nil
}

func (s *Store) check(note Note) error {
	if _, err := time.Parse(time.DateOnly, note.Due); note.Due != "" && err != nil {
		return fmt.Errorf("%s is not a day of the calendar", note.Due)
	}
	for _, other := range s.notes {
		if other.Text == note.Text && other.ID != note.ID {
			return fmt.Errorf("note %s already says that", other.ID)
		}
	}
	return nil
}
