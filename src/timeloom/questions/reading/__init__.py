"""Questions and texts as words, trees and frames."""
