"""Tries questions out: do they draw, render, and withstand guessing?"""
