"""The model-written subjects of the generated web."""

from typing import NamedTuple


class Subject(NamedTuple):
    category: str
    things: str
    fields: str
    words: str


# The first eight are the built-in domains.
SUBJECTS = {
    "airfare": Subject(
        "Recreation/Travel/Airlines",
        "flights",
        "From airport, To airport, Departure date, Airline, Cabin, Flight number",
        "flights airline airport fares nonstop boarding cabin baggage passengers airfare",
    ),
    "auto": Subject(
        "Shopping/Vehicles/Used Cars",
        "used cars",
        "Make, Model, Mileage, Body style, Fuel, Gearbox",
        "cars sedan dealer mileage toyota ford hatchback diesel vehicles suv",
    ),
    "book": Subject(
        "Shopping/Publications/Books",
        "books",
        "Book title, Author, ISBN, Publisher, Binding, Edition",
        "books novels author paperback bookshop publisher fiction hardcover poetry reading",
    ),
    "hotel": Subject(
        "Recreation/Travel/Lodging",
        "hotels",
        "Hotel name, Check-in, Check-out, Rooms, Guests, Star rating",
        "hotels rooms suites resort inn breakfast guests lodging stay accommodation",
    ),
    "job": Subject(
        "Business/Work/Employment",
        "jobs",
        "Job title, Employer, Salary, Contract type, Occupation, Skills",
        "jobs vacancies employers salary recruitment hiring resume career applicants interview",
    ),
    "movie": Subject(
        "Arts/Screen/Movies",
        "films",
        "Film title, Director, Actor, Film genre, Studio, Release year",
        "films movies cinema director actors trailer screenplay dvd comedy thriller",
    ),
    "music": Subject(
        "Arts/Performing/Music",
        "albums",
        "Album, Artist, Song, Record label, Composer, Band",
        "music albums songs bands vinyl jazz rock singer lyrics guitar",
    ),
    "rental": Subject(
        "Recreation/Travel/Car Rentals",
        "rental cars",
        "Pick-up location, Drop-off location, Pick-up date, Rental days, Car class, Driver age",
        "car-rental car-hire rent-a-car pick-up drop-off rental fleet hire vans unlimited",
    ),
    "recipe": Subject(
        "Home/Kitchen/Cooking",
        "recipes",
        "Dish, Ingredient, Cuisine, Diet, Cooking time, Meal",
        "recipes cooking baking soup pasta oven dessert flour chef dinner",
    ),
    "plant": Subject(
        "Home/Outdoors/Gardening",
        "plants",
        "Plant name, Soil, Flower colour, Height, Genus, Season",
        "plants garden seeds roses soil pruning shrubs compost flowers bulbs",
    ),
    "law": Subject(
        "Society/Government/Law",
        "court cases",
        "Case number, Court, Judge, Party, Statute, Year",
        "law court judge statute appeal attorney verdict litigation rights trial",
    ),
    "medicine": Subject(
        "Science/Life/Medicine",
        "medicines",
        "Drug name, Condition, Dose, Symptom, Substance, Maker",
        "medicine patients drugs symptoms therapy clinic disease dose pharmacy vaccine",
    ),
    "property": Subject(
        "Business/Markets/Real Estate",
        "houses",
        "Postcode, Bedrooms, Property type, Highest price, Floor area, Town",
        "property houses mortgage apartments realtor bedrooms estate tenants land condo",
    ),
    "sport": Subject(
        "Recreation/Sports/Football",
        "matches",
        "Team, Player, League, Season, Stadium, Coach",
        "football league goals players coach stadium match season referee cup",
    ),
    "star": Subject(
        "Science/Physical/Astronomy",
        "stars",
        "Object name, Constellation, Magnitude, Spectral type, Declination, Survey",
        "astronomy telescope galaxy planets orbit comet nebula observatory eclipse cosmos",
    ),
    "computer": Subject(
        "Shopping/Electronics/Computers",
        "laptops",
        "Brand, Processor, Memory, Screen size, Storage, Part number",
        "computers laptops processor memory keyboard monitor software hardware printers cables",
    ),
}
